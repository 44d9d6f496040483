// Connects the demo's inputs to the worker and the display.

import { appendTable, formatCount } from "./view.mjs";

// No further table is read after either limit.
const DISPLAY_LIMITS = { maxTableCount: 1000, maxSlotCount: 2_000_000 };
const TYPING_DELAY_MS = 250;

const status = document.querySelector("[role=status]");
const results = document.querySelector("main");
const markupField = document.querySelector("#markup");
const cleanSwitch = document.querySelector("#clean");
let currentInput, worker, typingTimer;

function displayResult(name, { error, encoding, tableCount, tables }) {
  if (error) {
    status.textContent = `${name} could not be read: ${error}.`;
    return;
  }
  for (const table of tables) appendTable(results, table);
  const summary = [formatCount(tableCount, "table"), encoding].filter(Boolean).join(", ");
  status.textContent = `${name}: ${summary}.`;
  if (tables.length < tableCount)
    status.append(` The display stops before table ${tables.length}.`);
}

function readPage(name, page) {
  currentInput = [name, page];
  clearTimeout(typingTimer);
  worker?.terminate();
  results.replaceChildren();
  status.textContent = `Reading ${name}…`;
  worker = new Worker(new URL("worker.mjs", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => displayResult(name, data);
  worker.onerror = () => displayResult(name, { error: "the worker did not start" });
  worker.postMessage({ page, clean: cleanSwitch.checked, ...DISPLAY_LIMITS });
}

function readFile(file) {
  if (!file) return;
  markupField.value = "";
  readPage(file.name, file);
}

function readMarkup(name, markup) {
  markupField.value = markup;
  readPage(name, markup);
}

async function fetchSample() {
  const response = await fetch(new URL("sample.html", import.meta.url));
  return response.text();
}

markupField.oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(readPage, TYPING_DELAY_MS, "Pasted HTML", markupField.value);
};
// A table that is copied from a web page or a spreadsheet has its markup in the HTML format only.
markupField.onpaste = (event) => {
  const [text, markup] = ["plain", "html"].map((type) =>
    event.clipboardData.getData(`text/${type}`),
  );
  if (/<table/i.test(text) || !/<table/i.test(markup)) return;
  event.preventDefault();
  readMarkup("Pasted HTML", markup);
};
cleanSwitch.onchange = () => currentInput && readPage(...currentInput);
document.querySelector("#sample").onclick = async () =>
  readMarkup("Sample page", await fetchSample());
document.querySelector("#file").onchange = ({ target }) => readFile(target.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  readFile(event.dataTransfer.files[0]);
};
readPage("Sample page", await fetchSample());
