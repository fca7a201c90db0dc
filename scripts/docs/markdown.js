// Markdown to HTML, with the heading anchors that GitHub gives it.
import { yamlLanguage } from "@codemirror/lang-yaml";
import { StreamLanguage } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import Slugger from "github-slugger";
import MarkdownIt from "markdown-it";

/** @typedef {{ level: number, text: string, id: string }} Heading */

const PARSERS = new Map([["lua", StreamLanguage.define(lua).parser], ["yaml", yamlLanguage.parser]]);

const markdown = new MarkdownIt({ html: true, highlight });
export const { escapeHtml, unescapeAll } = markdown.utils;

/**
 * @param {string} code
 * @param {string} language
 * @returns {string}
 */
function highlight(code, language) {
  const tree = PARSERS.get(language)?.parse(code);
  let html = "";
  /** @type {(text: string, classes: string) => void} */
  const put = (text, classes) => void (html += classes ? `<span class="${classes}">${escapeHtml(text)}</span>` : escapeHtml(text));
  if (tree) highlightCode(code, tree, classHighlighter, put, () => (html += "\n"));
  return html;
}

/** @param {string} text */
export function render(text) {
  const tokens = markdown.parse(text.replace(/^\uFEFF/, ""), {});
  const slugger = new Slugger();
  /** @type {Heading[]} */
  const headings = [];
  for (const [at, token] of tokens.entries()) {
    if (token.type !== "heading_open") continue;
    const words = tokens[at + 1].children?.filter(({ type }) => type === "text" || type === "code_inline") ?? [];
    const text = words.map(({ content }) => content).join("");
    const id = slugger.slug(text);
    token.attrSet("id", id);
    headings.push({ level: Number(token.tag[1]), text, id });
  }
  return { headings, html: polished(markdown.renderer.render(tokens, markdown.options, {})) };
}

/**
 * What scrolls can be reached by keyboard, and nothing needs an inline style, which the pages' policy forbids.
 * @param {string} html
 */
function polished(html) {
  return html
    .replaceAll(/<!--[^]*?-->/g, "")
    .replaceAll("<pre>", '<pre tabindex="0">')
    .replaceAll("<table>", '<table tabindex="0">')
    .replaceAll(/(?<=<t[hd]) style="text-align:(\w+)"/g, ' class="$1"')
    .replaceAll(/<th( [^>]*)?><\/th>/g, "<td></td>")
    .replaceAll(/(<h[2-6] id="([^"]*)">.*)(<\/h\d>)/g, '$1<a class="anchor" href="#$2" aria-label="Link to this section"></a>$3');
}
