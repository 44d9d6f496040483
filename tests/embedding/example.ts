// Type-checked against the installed package, and then run.

import { Comment, Element, LimitError, Sandbox, Text } from "wasmhtml";
import type { RecordOptions, TableSchema, Value } from "wasmhtml";

const sandbox = await Sandbox.create({ work: 50_000_000 });
const page = sandbox.parse(
  "<table><tr><th>Port<th>2023<tr><td><a href=/n>North</a><td>12%</table>",
);
const table: Element = page.getTable({ columnNames: ["Port"], match: /north/i });
const options: RecordOptions = { clean: true, columnTypes: { 2023: "float" }, linkColumns: true };

const text: string = table.records({ header: "th" })[0].Port;
const value: Value = page.records(0, options)[0]["2023"];
const columnNames: string[] = table.records().columns;
const schema: TableSchema = table.getSchema(options);
const url: string | null = page.selectRecords("td", { url: "a::attr(href)" })[0].url;
const encoding: string = sandbox.detect(new Uint8Array([0xef, 0xbb, 0xbf])).name;
const labels = Array.from(page.descendants, (node) => {
  if (node instanceof Comment) return node.data;
  if (node instanceof Text) return node.data;
  return node instanceof Element ? node.attr("href", "") : "";
});
const unit = schema.columns[2].unit;
console.log(JSON.stringify([text, value, columnNames, unit, url, encoding, labels.join("")]));

export async function checkTypes(wasm: Uint8Array, error: LimitError): Promise<unknown> {
  await Sandbox.create(wasm, { memory: 1 });
  await Sandbox.create(wasm);
  await Sandbox.create(new URL("https://example.org/wasmhtml.wasm"));
  await Sandbox.create(await WebAssembly.compile(wasm));
  // @ts-expect-error: an unknown option
  await Sandbox.create({ memroy: 1 });
  // @ts-expect-error: an unknown option
  table.records({ tpyed: true });
  // @ts-expect-error: a typed value may be a number
  const typedText: string = table.records(options)[0].Port;
  // @ts-expect-error: nodes are read-only
  table.text = typedText;
  return error.budget === "work";
}
