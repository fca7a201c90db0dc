// One check through healthpad and through the real argocd, as `status: message`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "yaml";

export const HEALTHPAD = process.env.HEALTHPAD ?? "target/release/healthpad";
export const ARGOCD = process.env.ARGOCD ?? "argocd";

export const folder = mkdtempSync(join(tmpdir(), "healthpad-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const configMap = (data) => JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "argocd-cm" }, data });

function configOf({ script, resource, openLibs }) {
  if (script === undefined) return configMap({});
  const { apiVersion, kind } = parse(resource, { logLevel: "silent" });
  const key = `${apiVersion.split("/")[0]}_${kind}`;
  return configMap({
    [`resource.customizations.health.${key}`]: script,
    [`resource.customizations.useOpenLibs.${key}`]: String(Boolean(openLibs)),
  });
}

/** Writes a check's files, and returns the two commands that judge it. Without a script, the lookup finds one. */
export function commandsFor(check) {
  const resource = write("resource.yaml", check.resource);
  const config = write("argocd-cm.yaml", check.config ?? configOf(check));
  const source = check.script === undefined ? ["--config", config] : ["--script", write("health.lua", check.script)];
  return {
    healthpad: [HEALTHPAD, "eval", resource, ...source, "--json", ...(check.openLibs ? ["--open-libs"] : [])],
    argocd: [ARGOCD, "admin", "settings", "resource-overrides", "health", resource, "--argocd-cm-path", config],
  };
}

export function run([command, ...args]) {
  const result = spawnSync(command, args, { encoding: "utf8", maxBuffer: 2 ** 28, env: { ...process.env, TZ: "UTC" } });
  if (result.error) throw result.error;
  return result;
}

/** Reads one line of `eval --json`. */
export function answerOf({ inputError, none, error, status, message, warnings = [] }) {
  const verdict = error ? `error: ${error}` : `${status}: ${message}`;
  return { healthpad: inputError ? "unreadable" : none ? "no check" : verdict, isWarned: warnings.length > 0 };
}

export function ours(check, flags) {
  const { stdout } = run([...commandsFor(check).healthpad, ...flags]);
  return answerOf(JSON.parse(stdout.split("\n")[0]));
}

export function theirs(check) {
  const { stdout, stderr } = run([...commandsFor(check).argocd, "--logformat", "json"]);
  const verdict = /^STATUS: (.*?)\nMESSAGE: (.*)\n$/s.exec(stdout);
  if (verdict) return `${verdict[1]}: ${verdict[2]}`;
  if (stdout.startsWith("Health script is not configured")) return "no check";
  const last = stderr.trim().split("\n").at(-1);
  if (!last.startsWith("{")) return `crash: ${stderr}`;
  const { msg } = JSON.parse(last);
  const error = /^failed to get resource health for [^ ]*: (.*)$/s.exec(msg);
  return error ? `error: ${error[1]}` : `failed: ${msg}`;
}

/** 2.12 does not say which step failed, so its failure may be the check's or a reader's. */
export const agree = ({ healthpad, argocd }) =>
  healthpad === argocd.replace(/^failed: /, "error: ") || (healthpad === "unreadable" && argocd.startsWith("failed: "));
