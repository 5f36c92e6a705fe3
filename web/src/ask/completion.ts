// The names that an expression may use: the engine's, the rules' and the bots'.
import { type Completion, completeFromList } from "@codemirror/autocomplete";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useMemo } from "preact/hooks";
import { get } from "../api/client";
import type { Bot, Reply, Rules } from "../api/types";
import { useLoad } from "../ui/load";

function termsOf({ terms }: Reply<"getVocabulary">): Completion[] {
  return terms
    .filter(({ group }) => group === "sensor" || group === "pick source")
    .map(({ name, signature, meaning }) => ({ label: name, detail: signature, info: meaning }));
}

function namesOf(rules: Rules, bots: Bot[]): Completion[] {
  const keys = (...tables: (object | undefined)[]): string[] => tables.flatMap((table) => Object.keys(table ?? {}));
  const names = {
    type: keys(rules.units),
    tag: Object.values(rules.units ?? {}).flatMap(({ tags }) => tags ?? []),
    resource: rules.resources ?? [],
    action: keys(rules.actions),
    upgrade: keys(rules.upgrades),
    ability: keys(rules.abilities),
    formula: keys(rules.formulas),
    stat: keys(rules.stats),
    status: keys(rules.statuses),
    ground: keys(rules.ground),
    parameter: keys(...bots.map((bot) => bot.parameters)),
    memory: keys(...bots.flatMap((bot) => [bot.memory, bot.unit_memory])).map((name) => `@${name}`),
    operator: ["and", "or", "not"],
  };
  return Object.entries(names).flatMap(([detail, labels]) => [...new Set(labels)].map((label) => ({ label, detail })));
}

export function useExpressionLanguage(rules: Rules, bots: Bot[]): Extension {
  const vocabulary = useLoad(() => get<Reply<"getVocabulary">>("vocabulary"), []).value;
  return useMemo(() => {
    const autocomplete = completeFromList([...(vocabulary ? termsOf(vocabulary) : []), ...namesOf(rules, bots)]);
    return [EditorState.languageData.of(() => [{ autocomplete }]), EditorView.lineWrapping];
  }, [vocabulary, rules]);
}
