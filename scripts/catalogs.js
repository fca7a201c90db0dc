// Gathers the bundled checks that the site hosts: those of an argocd at hand, and those of the releases
// in HEALTHPAD_RELEASES. Each is made once and kept in the cache folder. See docs/hosting.md.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { GATHERED } from "./hosted.js";

const CONDA_PACKAGE = "argocd-cli=3.4.3";
/** After this long, a series is downloaded again for its latest patch. */
const SERIES_KEPT_MS = 7 * 24 * 3600 * 1000;

const { XDG_CACHE_HOME, PATH = "", HEALTHPAD_RELEASES = "" } = process.env;
const tools = join(XDG_CACHE_HOME || join(homedir(), ".cache"), "healthpad");
const cache = join(tools, "site-catalogs");
const SUPPORTED = supportedSeries();

/** @param {string} message */
const say = (message) => console.error(`healthpad: ${message}`);
/** @param {unknown} error */
const cause = (error) => (error instanceof Error ? error.message : String(error));

function supportedSeries() {
  const source = readFileSync(new URL("../crates/argo/src/releases.rs", import.meta.url), "utf8");
  const upToTheList = source.slice(0, source.indexOf("];", source.indexOf("const SUPPORTED")));
  return [...upToTheList.matchAll(/Release::new\((\d+), (\d+)\)/g)].map(([, major, minor]) => `${major}.${minor}`);
}

/**
 * Returns a program's output, and throws what it said if it fails.
 * @param {string[]} command
 * @param {"pipe" | "inherit"} [stderr]
 */
function run([program, ...args], stderr = "pipe") {
  const ran = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 27, stdio: ["ignore", "pipe", stderr] });
  if (ran.status !== 0) throw ran.error ?? new Error(ran.stderr?.trim() || `${program} failed.`);
  return ran.stdout;
}

/**
 * The cache's file for a key. Where there is none, or an older one than `keptMs`, `make` writes it.
 * @param {string} key
 * @param {(file: string, scratch: string) => void} make
 */
function kept(key, make, keptMs = Infinity) {
  const file = join(cache, `${encodeURIComponent(key)}.json`);
  if (existsSync(file) && Date.now() - statSync(file).mtimeMs < keptMs) return file;
  mkdirSync(cache, { recursive: true });
  const scratch = mkdtempSync(join(cache, "unfinished-"));
  try {
    make(join(scratch, "catalog.json"), scratch);
    renameSync(join(scratch, "catalog.json"), file);
  } catch (error) {
    if (!existsSync(file)) throw error;
    say(`${key} could not be brought up to date, so its earlier download is used.`);
  } finally {
    rmSync(scratch, { recursive: true });
  }
  return file;
}

/**
 * Does what `healthpad catalog` does, without the minutes that it takes to compile.
 * @param {string} executable
 * @param {string} file
 */
function unpack(executable, file) {
  const unpacker = ["cargo", "run", "--quiet", "--package=healthpad-executable", "--example=unpack", "--"];
  const { name, license, files } = JSON.parse(run([...unpacker, executable]));
  if (!SUPPORTED.some((series) => name.startsWith(`v${series}.`))) throw new Error(`healthpad does not know ${name}.`);
  const notice = `These are the unchanged resource_customizations of Argo CD ${name}, under the licence in "license".`;
  const taken = Object.entries(files).filter(([path]) => /\.(lua|ya?ml|json)$/.test(path));
  writeFileSync(file, JSON.stringify({ healthpadCatalog: 1, name, notice, license, files: Object.fromEntries(taken) }));
}

/** @param {string} name */
function onPath(name) {
  const places = PATH.split(delimiter).map((folder) => join(folder, name));
  return places.find((file) => existsSync(file) && statSync(file).isFile());
}

/** The checks of the argocd on PATH, or else of conda-forge's. The site builds without them too. */
function atHand() {
  // The second is where scripts/with-argocd installs it.
  for (const executable of [onPath("argocd"), join(tools, "argocd/bin/argocd")]) {
    if (!executable || !existsSync(executable)) continue;
    try {
      const { size, mtimeMs, ino } = statSync(executable);
      return [kept(`argocd-${size}-${mtimeMs}-${ino}`, (file) => unpack(executable, file))];
    } catch (error) {
      say(`${executable} is passed over. ${cause(error)}`);
    }
  }
  try {
    return [kept(CONDA_PACKAGE, fromConda)];
  } catch (error) {
    say(`no argocd is at hand to take Argo CD's bundled checks from. ${cause(error)}`);
    if (!HEALTHPAD_RELEASES) say("the site is built without them. HEALTHPAD_RELEASES=3.4 downloads them with git.");
    return [];
  }
}

/**
 * It is only read, so the build for Linux serves on any machine.
 * @param {string} file
 * @param {string} scratch
 */
function fromConda(file, scratch) {
  if (!onPath("micromamba")) throw new Error("Nor is micromamba, to install one.");
  say(`fetching ${CONDA_PACKAGE} from conda-forge for its bundled checks, once`);
  const prefix = join(scratch, "conda");
  const options = ["--yes", "--quiet", "--no-deps", "--platform=linux-64", "--channel=conda-forge"];
  run(["micromamba", "create", ...options, "--prefix", prefix, CONDA_PACKAGE]);
  unpack(join(prefix, "bin/argocd"), file);
}

/** @param {string} release */
function downloaded(release) {
  const command = ["cargo", "run", "--quiet", "--package=healthpad", "--", "catalog", release, "--output"];
  const download = (/** @type {string} */ file) => {
    say(`downloading the bundled checks of ${release}, with a quick build of the command`);
    run([...command, file], "inherit");
  };
  try {
    return kept(release, download, release.match(/\.\d/g)?.length === 1 ? SERIES_KEPT_MS : Infinity);
  } catch {
    say(`HEALTHPAD_RELEASES names ${release}, which could not be downloaded.`);
    return process.exit(1);
  }
}

const named = HEALTHPAD_RELEASES.split(/[\s,]+/).filter(Boolean);
const files = [...atHand(), ...named.flatMap((release) => (release === "all" ? SUPPORTED : release)).map(downloaded)];
const list = process.argv[2] ?? GATHERED;
mkdirSync(dirname(list), { recursive: true });
writeFileSync(list, JSON.stringify(files));
