// The catalogues beside the site. See "Hosting catalogues" in docs/hosting.md.

interface Index {
  version: number;
  files: string[];
  releases?: { name: string; file: string; scripts: string }[];
}

/** Verdicts wait for these files, so a site that does not begin to answer is soon given up. */
const FIRST_BYTE_SECONDS = 15;
const WHOLE_SECONDS = 120;

/** Rejects with a sentence. */
export async function hostedText(file: string): Promise<string> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), FIRST_BYTE_SECONDS * 1000);
  const signal = AbortSignal.any([patience.signal, AbortSignal.timeout(WHOLE_SECONDS * 1000)]);
  const unanswered = () => Promise.reject("The site did not answer. You may be offline.");
  const response = await fetch(`catalogs/${encodeURIComponent(file)}`, { signal }).catch(unanswered);
  clearTimeout(timer);
  return response.ok ? response.text().catch(unanswered) : Promise.reject(`The site answered with the HTTP status ${response.status}.`);
}

/** Three texts for each catalogue: its name, its file and its scripts' file. Only the file is known of one that is no release. */
export async function hostedList(): Promise<string[]> {
  const text = await hostedText("index.json").catch(() => undefined);
  if (text === undefined) return [];
  const { version, files, releases = [] } = JSON.parse(text) as Index;
  const others = files.filter((file) => !releases.some((release) => release.file === file));
  const list = [...releases.flatMap(({ name, file, scripts }) => [name, file, scripts]), ...others.flatMap((file) => ["", file, ""])];
  if (version !== 1 || list.some((part) => typeof part !== "string")) throw new Error("not an index");
  return list;
}
