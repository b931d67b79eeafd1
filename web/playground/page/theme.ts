// The editor in the window's colours, which page.css names.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const syntax = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--purple)" },
  { tag: tags.string, color: "var(--green)" },
  { tag: tags.number, color: "var(--orange)" },
  { tag: tags.comment, color: "var(--gray)" },
  { tag: tags.standard(tags.variableName), color: "var(--blue)" },
  { tag: tags.function(tags.variableName), color: "var(--blue)" },
  { tag: tags.special(tags.variableName), color: "var(--teal)" },
]);

const chrome = EditorView.theme(
  {
    "&": { height: "100%", color: "var(--text)", backgroundColor: "var(--panel)", fontSize: "12.5px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
    ".cm-content": { padding: "10px 0" },
    ".cm-cursor": { borderLeft: "2px solid var(--teal)" },
    ".cm-gutters": { backgroundColor: "var(--panel)", color: "#566080", border: "none", paddingLeft: "6px" },
    ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "transparent" },
    "&.cm-focused .cm-activeLine": { backgroundColor: "#ffffff08" },
    "&.cm-focused .cm-activeLineGutter": { color: "var(--silver)" },
    "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: "#5aa9f740" },
    ".cm-panels, .cm-tooltip": { backgroundColor: "var(--night)", border: "1px solid var(--line)" },
    ".cm-tooltip-autocomplete > ul > li[aria-selected]": { background: "var(--slate)" },
    ".cm-line.waits, &.cm-focused .cm-line.waits": { background: "#f7d5601c", boxShadow: "inset 2px 0 var(--yellow)" },
    ".cm-line.wrong, &.cm-focused .cm-line.wrong": { background: "#f2555a22", boxShadow: "inset 2px 0 var(--red)" },
  },
  { dark: true },
);

export const theme = [chrome, syntaxHighlighting(syntax)];
