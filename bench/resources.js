import { readFileSync } from "node:fs";

export const CLONE_SET = "examples/apps.kruise.io/CloneSet";
export const SCRIPT = readFileSync(`${CLONE_SET}/health.lua`, "utf8");

/** A CloneSet in mid-update of about this many bytes, most of them conditions that its check walks. */
export function cloneSet(bytes = 0) {
  const condition = (_, number) =>
    `    - type: Probe${number}\n      status: "False"\n      reason: NothingToReport\n      message: The probe ran and found all in order\n      lastTransitionTime: "2026-01-15T11:58:00Z"\n`;
  const conditions = Array.from({ length: Math.ceil(bytes / condition(0, 100).length) + 1 }, condition);
  return `apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata: { name: web, generation: 2 }
spec: { replicas: 3 }
status:
  observedGeneration: 2
  replicas: 3
  updatedAvailableReplicas: 2
  conditions:
${conditions.join("")}`;
}

/**
 * A typical check, with the parts that a benchmark varies or gets wrong on purpose.
 * @param {{ unequal?: string, status: string, waiting: string }} parts
 */
export const readyCheck = ({ unequal = "~=", status, waiting }) => `local status = obj.status or {}
local ready = {}
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "Ready" then
    ready = condition
  end
end
local observed = ready.observedGeneration or status.observedGeneration
if observed and observed ${unequal} obj.metadata.generation then
  return { status = "Progressing", message = "The spec has changed" }
end
if ready.status == "True" then
  return { status = "${status}", message = ready.message }
end
return { status = "Progressing", message = "${waiting}" }`;
