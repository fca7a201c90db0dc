// The README and docs/ as pages of the site.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { framed, navigation } from "./frame.js";
import { Links } from "./links.js";
import { render } from "./markdown.js";

/**
 * @typedef {object} Page
 * @property {string} path Of its Markdown, in the repository.
 * @property {string} name Of its HTML, in the site.
 * @property {string} title
 * @property {string} html With its links as they were written.
 * @property {import("./markdown.js").Heading[]} headings
 */

/**
 * The site's files below docs/, by name, and a sentence for each link that leads nowhere.
 * @param {{ styles: string, root?: string, source?: string }} options `styles` is the style sheet's name in the site.
 */
export function docs({ styles, root = ".", source }) {
  const below = readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".md"));
  const pages = ["README.md", ...below.sort().map((file) => `docs/${file}`)].map((path) => read(root, path));
  const links = new Links(root, pages, source);
  const site = { groups: navigation(pages), styles, source };
  /** @type {Map<string, Uint8Array | string>} */
  const files = new Map();
  for (const page of pages) {
    if (files.has(page.name)) throw new Error(`${page.path} would replace ${page.name}, which is the README`);
    files.set(page.name, framed(page, links.rewrite(page), site));
  }
  for (const [name, path] of links.images) files.set(name, readFileSync(join(root, path)));
  return { files, broken: links.broken };
}

/**
 * @param {string} root
 * @param {string} path
 * @returns {Page}
 */
function read(root, path) {
  const { html, headings } = render(readFileSync(join(root, path), "utf8"));
  const name = path === "README.md" ? "docs/index.html" : path.replace(/\.md$/, ".html");
  return { path, name, title: headings[0]?.text ?? path, html, headings };
}
