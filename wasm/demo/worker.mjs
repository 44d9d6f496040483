// Reads the tables of one page, so that a large page does not block the user interface.

import { Sandbox } from "../wasmhtml.mjs";

function readTable({ index, caption, heading, element }, clean) {
  const options = { clean, typed: clean };
  const { columns, notes } = element.getSchema(options);
  const rows = element.records(options).map((record) => columns.map(({ name }) => record[name]));
  return { index, title: caption ?? heading, columns, rows, notes };
}

// `page` is a string or a Blob.
self.onmessage = async ({ data: { page, clean, maxTableCount, maxSlotCount } }) => {
  try {
    const sandbox = await Sandbox.create();
    const parsed = sandbox.parse(page instanceof Blob ? await page.arrayBuffer() : page);
    const descriptions = parsed.describeTables();
    const tables = [];
    let slotCount = 0;
    for (const description of descriptions.slice(0, maxTableCount)) {
      if (slotCount > maxSlotCount) break;
      tables.push(readTable(description, clean));
      slotCount += description.shape[0] * description.shape[1];
    }
    postMessage({ encoding: parsed.encoding, tableCount: descriptions.length, tables });
  } catch (error) {
    postMessage({ error: error.message });
  }
};
