// Times the npm package and cheerio in one process. Reads `{ pages, reports }`, two lists of paths,
// as JSON from standard input, and prints the minimum times in seconds as JSON.

import { readFileSync } from "node:fs";

import { load } from "cheerio";

import { Sandbox } from "../wasm/wasmhtml.mjs";

const MIN_TOTAL_MS = 300;
const MIN_SAMPLE_MS = 5;
const MIN_ROUND_COUNT = 4;

function measureSample(job) {
  const start = performance.now();
  let [callCount, elapsed] = [0, 0];
  for (; elapsed < MIN_SAMPLE_MS; elapsed = performance.now() - start) {
    job();
    callCount++;
  }
  return [elapsed, elapsed / callCount / 1000];
}

/** Interleaves `jobs`, so that noise affects them equally, and returns the best time of each. */
function compareTimings(jobs) {
  const totals = jobs.map(() => 0);
  const bestTimes = jobs.map(() => Infinity);
  for (let round = 0; round < MIN_ROUND_COUNT || Math.min(...totals) < MIN_TOTAL_MS; round++) {
    jobs.forEach((job, index) => {
      if (round >= MIN_ROUND_COUNT && totals[index] >= MIN_TOTAL_MS) return;
      const [elapsed, seconds] = measureSample(job);
      totals[index] += elapsed;
      bestTimes[index] = Math.min(bestTimes[index], seconds);
    });
  }
  return bestTimes;
}

const mapElements = (selection, callback) => selection.toArray().map(callback);

/** The usual loop. It expands no spans, and keeps hidden text. */
function readCheerioTables($) {
  const readRow = (row) => mapElements($(row).children("th, td"), (cell) => $(cell).text().trim());
  return mapElements($("table"), (table) => mapElements($(table).find("tr"), readRow));
}

const getCheerioText = ($, row, selector) => $(row).find(selector).first().text();

// Each job has a function of a parsed page for wasmhtml and, if it has the feature, for cheerio.
const FEATURES = {
  "`tables()`": [(page) => page.tables(), readCheerioTables],
  "`records()`": [(page) => page.records()],
  "`records({ typed: true })`": [(page) => page.records(0, { typed: true })],
  "`records({ clean: true })`": [(page) => page.records(0, { clean: true })],
  "`getSchema({ clean: true })`": [(page) => page.getSchema(0, { clean: true })],
  "`describeTables()`": [(page) => page.describeTables()],
  "`getTable({ columnNames })`": [(page) => page.getTable({ columnNames: ["price"] })],
  "`select()`, then each `text`": [
    (page) => page.select("tr > td").map((cell) => cell.text),
    ($) => mapElements($("tr > td"), (cell) => $(cell).text()),
  ],
  "`selectRecords()`": [
    (page) => page.selectRecords("tr", { id: "td", price: "td:last-child" }),
    ($) =>
      mapElements($("tr"), (row) => ({
        id: getCheerioText($, row, "td"),
        price: getCheerioText($, row, "td:last-child"),
      })),
  ],
  "`xpath()`": [(page) => page.xpath("//tr[td[3] > 100]/td[2]/text()")],
  "`html`": [(page) => page.html, ($) => $.html()],
  "`toText()`": [(page) => page.toText()],
  "`toMarkdown()`": [(page) => page.toMarkdown()],
};

const sandbox = await Sandbox.create();
const { pages, reports } = JSON.parse(readFileSync(0));

// cheerio gets a decoded string, so only wasmhtml's time includes detection and decoding.
function timeJob(path, [job, cheerioJob]) {
  const bytes = readFileSync(path);
  const text = sandbox.decode(bytes);
  const cheerioJobs = cheerioJob ? [() => cheerioJob(load(text))] : [];
  return compareTimings([() => job(sandbox.parse(bytes)), ...cheerioJobs]);
}

const pageTimes = pages.map((path) => timeJob(path, FEATURES["`tables()`"]));
const featureTimes = Object.entries(FEATURES).map(([name, jobs]) => [
  name,
  reports.map((path) => timeJob(path, jobs)),
]);
console.log(JSON.stringify({ pageTimes, featureTimes }));
