import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/list.css";
import "./styles/match.css";
import "./styles/timeline.css";
import "./styles/panels.css";
import "./styles/bot.css";
import "./styles/questions.css";
import "./styles/stage.css";
import "./styles/signs.css";
import { type JSX, render } from "preact";
import { address, wholeNumber } from "./address";
import { ListPage } from "./list/page";
import { MatchPage } from "./match/page";
import { StagePage } from "./stage/page";
import icon from "./ui/icon.svg";
import { Notices } from "./ui/notices";

function App(): JSX.Element {
  const { path, query } = address.value;
  const match = wholeNumber(/^\/matches\/(.*)/.exec(path)?.[1]);
  const ids = [...new Set([match, wholeNumber(query.get("vs"))])].filter((id) => id !== null).sort((a, b) => a - b);
  return (
    <>
      {match !== null ? <MatchPage key={ids.join()} ids={ids} /> : path === "/stage" ? <StagePage /> : <ListPage />}
      <Notices />
    </>
  );
}

// A browser would ask for a linked icon again at every change of the URL.
document.querySelector("link[rel=icon]")?.setAttribute("href", icon);
render(<App />, document.body);
