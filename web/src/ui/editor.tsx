import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json, jsonParseLinter } from "@codemirror/lang-json";
import { bracketMatching, foldGutter, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { linter } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const look = [
  EditorView.theme(
    {
      "&": { height: "100%" },
      "&.cm-focused": { outline: "none" },
      ".cm-scroller": { font: "12px/1.55 var(--mono)" },
      ".cm-gutters": { background: "var(--well)", color: "var(--faint)", border: "none" },
      ".cm-tooltip": { background: "var(--raised)", border: "1px solid var(--edge)", font: "12px var(--mono)" },
      ".cm-tooltip.cm-completionInfo": { maxWidth: "240px", font: "12px system-ui, sans-serif" },
      ".cm-activeLine": { background: "none" },
      "&.cm-focused .cm-activeLine": { background: "#ffffff12" },
      ".cm-foldPlaceholder": { background: "var(--raised)", border: "none" },
    },
    { dark: true },
  ),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "#c4a7ff" },
      { tag: tags.propertyName, color: "#8ec5ff" },
      { tag: tags.string, color: "#a5d6a7" },
      { tag: [tags.number, tags.bool, tags.null, tags.special(tags.name)], color: "#ffd166" },
      { tag: tags.comment, color: "var(--dim)" },
    ]),
  ),
];

/** Left to itself, Chromium types over a selection by way of inline styles, which the policy refuses noisily. */
const overtyping = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export const JSON_LANGUAGE: Extension = [json(), linter(jsonParseLinter()), foldGutter(), highlightActiveLine()];

interface Props {
  label: string;
  text: string;
  language: Extension;
  /** Each new one moves the cursor, to this offset. */
  cursor?: { at: number };
  onChange: (text: string) => void;
  /** With it, the editor is a field of one line that says this while it is empty. Enter then runs. */
  hint?: string;
  /** Ctrl+Enter. */
  onRun?: () => void;
}

export function Editor(props: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const language = useRef(new Compartment()).current;
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const run = (): boolean => {
      latest.current.onRun?.();
      return true;
    };
    // In a shadow root the editor adopts its style sheets, which the content security policy allows.
    const root = host.current?.attachShadow({ mode: "open" });
    view.current = new EditorView({
      root,
      parent: root,
      doc: props.text,
      extensions: [
        [
          look,
          props.hint
            ? [placeholder(props.hint), keymap.of([{ key: "Enter", run }])]
            : [lineNumbers(), EditorView.lineWrapping],
          history(),
          indentOnInput(),
          bracketMatching(),
          closeBrackets(),
          autocompletion({ icons: false }),
        ],
        keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        overtyping,
        language.of(props.language),
        EditorView.contentAttributes.of({ "aria-label": props.label }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) latest.current.onChange(update.state.doc.toString());
        }),
      ],
    });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => view.current?.dispatch({ effects: language.reconfigure(props.language) }), [props.language]);
  useLayoutEffect(() => {
    const shown = view.current?.state.doc.toString() ?? props.text;
    if (shown !== props.text) view.current?.dispatch({ changes: { from: 0, to: shown.length, insert: props.text } });
  }, [props.text]);
  useLayoutEffect(() => {
    if (!props.cursor) return;
    const anchor = Math.min(props.cursor.at, props.text.length);
    view.current?.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.current?.focus();
  }, [props.cursor]);

  return <div class={`editor ${props.hint ? "line" : ""}`} ref={host} />;
}
