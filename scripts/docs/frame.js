// What stands around each page of the docs: the head, the title bar and the navigation.
import { address } from "./links.js";
import { escapeHtml, unescapeAll } from "./markdown.js";

const POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'";

/** @typedef {import("./index.js").Page} Page */
/** @typedef {{ title: string, entries: { page: Page, label: string }[] }} Group The title and the labels are HTML. */

/**
 * The pages as the README's "Docs" section lists them, grouped by its subheadings or bold words, and then the rest.
 * @param {Page[]} pages The README is the first.
 */
export function navigation([readme, ...others]) {
  const left = new Map(others.map((page) => [page.path, page]));
  /** @type {Group[]} */
  const groups = [{ title: "", entries: [{ page: readme, label: "Overview" }] }];
  const section = /<h2 id="docs">[^]*?(?=<h2|$)/.exec(readme.html)?.[0] ?? "";
  const parts = /<(?:h3[^>]*|strong)>([^<]+)|<a href="(?:\.\/)?([^"#]+)[^"]*">(.*?)<\/a>/g;
  for (const [, title, path, label] of section.matchAll(parts)) {
    if (title) groups.push({ title: title.replace(/[.:]$/, ""), entries: [] });
    const page = path && left.get(decodeURI(unescapeAll(path)));
    if (page && left.delete(page.path)) groups.at(-1)?.entries.push({ page, label });
  }
  groups.push({ title: "More", entries: [...left.values()].map((page) => ({ page, label: escapeHtml(page.title) })) });
  return groups.filter(({ entries }) => entries.length > 0);
}

/**
 * @param {Page} page
 * @param {string} content
 * @param {{ groups: Group[], styles: string, source?: string }} site
 */
export function framed(page, content, { groups, styles, source }) {
  /** @param {string} name */
  const to = (name) => escapeHtml(address(page.name, name));
  /** @param {Group["entries"][number]} entry */
  const entry = ({ page: other, label }) => `<li><a href="${to(other.name)}"${other === page ? ' aria-current="page"' : ""}>${label}</a></li>`;
  /** @param {Group} group */
  const group = ({ title, entries }) => `${title && `<h2>${title}</h2>`}<ul>${entries.map(entry).join("")}</ul>`;
  const sections = page.headings.filter(({ level }) => level === 2);
  const outline = sections.map(({ id, text }) => `<li><a href="#${id}">${escapeHtml(text)}</a></li>`).join("");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${page.title === "healthpad" ? "" : `${escapeHtml(page.title)} · `}healthpad docs</title>
<link rel="icon" href="${to("icon.svg")}" type="image/svg+xml">
<link rel="stylesheet" href="${to(styles)}">
</head>
<body>
<header>
<a class="home" href="${to("docs/index.html")}"><img src="${to("icon.svg")}" alt="" width="26" height="26"><span>healthpad</span> docs</a>
<a class="to-pages" href="#_pages">Pages</a>
${source ? `<a class="source" href="${escapeHtml(source)}">Source</a>` : ""}
<a class="playground" href="${to(".")}/">Playground</a>
</header>
<main>
${content}</main>
${sections.length > 1 ? `<nav class="outline" aria-label="On this page"><h2>On this page</h2><ul>${outline}</ul></nav>` : ""}
<nav class="pages" id="_pages" aria-label="Pages">${groups.map(group).join("\n")}</nav>
</body>
</html>
`;
}
