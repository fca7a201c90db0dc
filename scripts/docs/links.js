// Points a page's links and images at the site's own files, and finds those that lead nowhere.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { escapeHtml, render, unescapeAll } from "./markdown.js";

const ELSEWHERE = /^([a-z][a-z0-9+.-]*:|\/\/)/i;

/** @param {string} html */
const anchorsIn = (html) => [...html.matchAll(/<\w+ (?:[^>]* )?(?:id|name)="([^"]*)"/g)].map(([, id]) => unescapeAll(id));

/**
 * The address of one file of the site, as seen from another.
 * @param {string} from
 * @param {string} to
 */
export const address = (from, to) => encodeURI(posix.relative(posix.dirname(from), to));

export class Links {
  /** @type {string[]} */
  broken = [];
  /** @type {Map<string, string>} The images that the pages show: each one's name in the site, and its path. */
  images = new Map();

  /**
   * @param {string} root The repository.
   * @param {import("./index.js").Page[]} pages
   * @param {string} [source] Where the repository's files can be read. Without it, a link to one becomes plain text.
   */
  constructor(root, pages, source) {
    this.root = root;
    this.pages = new Map(pages.map((page) => [page.path, page]));
    this.source = source?.replace(/\/$/, "");
  }

  /** In text and code, `<` and `"` are escaped, so these patterns meet only real tags. @param {import("./index.js").Page} page */
  rewrite(page) {
    return page.html
      .replaceAll(/<a ((?:[^>]* )?)href="([^"]*)"([^>]*)>([^]*?)<\/a>/g, (_, before, target, after, text) => {
        const href = this.#link(page, unescapeAll(target));
        return href ? `<a ${before}href="${escapeHtml(href)}"${after}>${text}</a>` : text;
      })
      .replaceAll(/<(?:img|source) (?:[^>]* )?(?:src|srcset)="([^"]*)"[^>]*>/g, (tag, target) => {
        // An image from another site, such as a badge, would not work offline.
        if (ELSEWHERE.test(target)) return / alt="([^"]*)"/.exec(tag)?.[1] ?? "";
        const src = this.#image(page, unescapeAll(target));
        return tag.replace(/(?<= (?:src|srcset)=")[^"]*/, () => escapeHtml(src));
      });
  }

  /**
   * @param {import("./index.js").Page} page
   * @param {string} target
   */
  #link(page, target) {
    if (ELSEWHERE.test(target)) return target;
    const { path, anchor, exists } = this.#resolve(page, target);
    if (!exists) return undefined;
    const linked = this.pages.get(path);
    const html = linked?.html ?? (anchor && path.endsWith(".md") ? render(readFileSync(join(this.root, path), "utf8")).html : undefined);
    if (anchor && html !== undefined && !anchorsIn(html).includes(anchor)) {
      this.broken.push(`${page.path}: ${path} has no heading #${anchor}`);
    }
    const fragment = anchor ? `#${anchor}` : "";
    if (linked) return linked === page && anchor ? fragment : address(page.name, linked.name) + fragment;
    return this.source && `${this.source}/${encodeURI(path)}${fragment}`;
  }

  /**
   * @param {import("./index.js").Page} page
   * @param {string} target
   */
  #image(page, target) {
    const { path, exists } = this.#resolve(page, target);
    const name = path.startsWith("docs/") ? path : `docs/${path}`;
    if (exists && statSync(join(this.root, path)).isFile()) this.images.set(name, path);
    return address(page.name, name);
  }

  /**
   * @param {import("./index.js").Page} page
   * @param {string} target
   */
  #resolve(page, target) {
    const [file, anchor] = target.split("#").map(decodeURIComponent);
    const path = file ? posix.join(file.startsWith("/") ? "." : posix.dirname(page.path), file) : page.path;
    const exists = !path.startsWith("..") && existsSync(join(this.root, path));
    if (!exists) this.broken.push(`${page.path}: there is no ${target}`);
    return { path, anchor, exists };
  }
}
