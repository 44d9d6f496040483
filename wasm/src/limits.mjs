// The resource budgets that apply to every page. See docs/sandbox.md.

import { LimitError } from "./errors.mjs";

export const MIB = 2 ** 20;
export const DEFAULT_LIMITS = Object.freeze({
  input: 512 * MIB,
  memory: 64 * MIB,
  memoryPerByte: 48,
  work: 200_000_000,
  workPerByte: 1000,
  output: 64 * MIB,
  outputPerByte: 64,
  nodes: 600_000,
});

// Offsets into a page have 31 bits, and the module's memory has 32.
const HARD_LIMITS = { input: 2 ** 31 - MIB, memory: 2 ** 32 - MIB, output: 2 ** 42 - MIB };
const UNITS = { work: "instructions", nodes: "nodes" };
const MAX_NODES_PER_BYTE = 0.625; // the 10 bytes of "<col><td>x" create 6, including implied nodes

/** Returns the error for exceeding `budgets[name]`. */
export function createBudgetError(name, budgets) {
  const amount = `${budgets[name].toLocaleString("en")} ${UNITS[name] ?? "bytes"}`;
  const remedy =
    budgets[name] >= HARD_LIMITS[name]
      ? "the module cannot address more"
      : `to allow more, use Sandbox.create({ ${name}: ... })`;
  return new LimitError(name, `the page is over its ${name} budget of ${amount}; ${remedy}`);
}

/** Returns the budgets of one call on a page of `pageSize` bytes. Enforces `limits.input`. */
export function computeBudgets(limits, pageSize) {
  const budgets = {
    input: Math.min(limits.input, HARD_LIMITS.input),
    memory: Math.min(limits.memory + limits.memoryPerByte * pageSize, HARD_LIMITS.memory),
    output: Math.min(limits.output + limits.outputPerByte * pageSize, HARD_LIMITS.output),
    work: limits.work + limits.workPerByte * pageSize,
    nodes: Math.max(limits.nodes, Math.floor(pageSize * MAX_NODES_PER_BYTE)),
  };
  if (pageSize > budgets.input) throw createBudgetError("input", budgets);
  return budgets;
}
