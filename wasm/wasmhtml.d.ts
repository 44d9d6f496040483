// Every method throws a TypeError for an unknown option or an argument of the wrong type, and a
// LimitError if it exceeds a budget.

/** The budgets for one call on one page. Three of them grow by a rate per byte of the page. */
export interface Limits {
  /** The maximum size of a page in bytes. */
  input: number;
  /** The memory inside the module, in bytes. */
  memory: number;
  memoryPerByte: number;
  /** The computation, in WebAssembly instructions. */
  work: number;
  workPerByte: number;
  /** The estimated size of the result, in bytes. */
  output: number;
  outputPerByte: number;
  /** The number of nodes, if it exceeds what markup of the page's size can express. */
  nodes: number;
}

export const DEFAULT_LIMITS: Readonly<Limits>;

/** The base class of the errors that wasmhtml defines. */
export class WasmHTMLError extends Error {}

/** The module trapped, or returned an invalid reply. */
export class SandboxError extends WasmHTMLError {}

/** No table passes the filters of `getTable`. The message lists the candidates. */
export class TableNotFoundError extends WasmHTMLError {}

/** The page exceeded the budget that `budget` names. */
export class LimitError extends WasmHTMLError {
  constructor(budget: LimitError["budget"], message?: string);
  budget: "input" | "memory" | "work" | "output" | "nodes" | "names";
}

export type BinaryData = ArrayBufferLike | ArrayBufferView;
export type Mapping<Item> = Readonly<Record<string, Item>> | ReadonlyMap<string, Item>;
export type OneOrMany<Item> = Item | readonly Item[];

/** A URL object, declared structurally so that these types need neither the DOM's nor Node's. */
export interface UrlObject {
  readonly href: string;
  readonly protocol: string;
}

export interface SandboxOptions extends Partial<Limits> {
  /** Restore all module state before each page (the default). Disable it only for trusted pages. */
  isolate?: boolean;
}

export interface FragmentOptions {
  /** Parse the content of `<noscript>` as text. No script is executed. */
  scripting?: boolean;
}

export interface ParseOptions extends FragmentOptions {
  /** A WHATWG encoding label. By default the encoding is detected. Ignored for a string. */
  encoding?: string | null;
  /** Parse the text of each comment that contains a table, in place of the comment. */
  unwrapComments?: boolean;
}

export interface DetectOptions {
  /** The labels of the only encodings to consider. */
  allowed?: OneOrMany<string> | null;
  /** The labels of encodings to exclude, even if a byte-order mark or declaration names them. */
  excluded?: OneOrMany<string> | null;
  /** Trust a `<meta>` or XML declaration (the default). */
  useDeclaration?: boolean;
}

export interface EncodingMatch {
  /** The label for `TextDecoder`. */
  encoding: string;
  /** The name in the WHATWG Encoding Standard. */
  name: string;
  /** The probability, from 0 to 1, that this encoding yields the correct text. */
  confidence: number;
  /** The language that the encoding implies. */
  language: string | null;
  /** Whether a byte-order mark determined the encoding. */
  bom: boolean;
}

export interface DropOptions {
  /** A CSS selector for elements to treat as hidden. */
  drop?: string | null;
}

export interface LimitOptions {
  /** The maximum number of results. */
  limit?: number | null;
}

export interface MarkdownOptions extends DropOptions {
  /** The page's URL, against which `<base>` and relative URLs are resolved. */
  baseUrl?: string | UrlObject | null;
}

export interface TableOptions extends DropOptions {
  /** Use each cell's textContent, and keep hidden and empty rows and cells. */
  raw?: boolean;
}

export interface TextRecordOptions extends TableOptions {
  /** The rule that selects the header rows, or their indexes. The default is `"auto"`. */
  header?: "auto" | "th" | null | OneOrMany<number>;
}

export type ColumnType = "int" | "float" | "date" | "datetime" | "str";

export interface RecordOptions extends TextRecordOptions, MarkdownOptions {
  /** Convert numeric columns to numbers, and missing values to `null`. */
  typed?: boolean;
  /** Also convert quantities and dates, and remove layout columns, marks and section rows. */
  clean?: boolean;
  /** Join amounts that are split across cells, and read `$(45)` as -45. */
  accounting?: boolean;
  /** The decimal separator, or `"auto"`. */
  decimal?: string;
  /** The thousands separator, `null` for none, or `"auto"`. */
  thousands?: string | null;
  /** Values that denote a missing value, besides an empty cell. */
  naValues?: OneOrMany<string | number> | null;
  /** Types to force, by column name. */
  columnTypes?: Mapping<ColumnType> | null;
  /** What to do with a cell that does not convert to a forced type. The default is `"raise"`. */
  errors?: "raise" | "null";
  /** The columns to follow with a `"name / url"` column, or `true` for all that have a link. */
  linkColumns?: boolean | OneOrMany<string> | null;
}

/** A date or date-time is a string in ISO 8601 form. */
export type Value = string | number | null;

/** Records, with their keys in column order: an object lists integer keys such as 2023 first. */
export type Records<Item = Value, Name extends string = string> = Record<Name, Item>[] & {
  readonly columns: Name[];
};

export interface ColumnSchema {
  name: string;
  type: ColumnType;
  /** The unit that was removed from the values, `"mixed"`, or `"UTC"` for date-times. */
  unit: string | null;
  nullCount: number;
  /** The first cell that kept the column as text, or that `errors: "null"` replaced. */
  firstUnconvertedValue: string | null;
}

export interface TableSchema {
  columns: ColumnSchema[];
  /** With `clean`, the texts of the full-width rows at the end of the table. */
  notes: string[];
}

export interface TableInfo {
  /** The table's index in the result of `tables()` on the same node. */
  index: number;
  id: string | null;
  classes: string[];
  caption: string | null;
  /** The text of the last heading before the table. */
  heading: string | null;
  /** The dimensions of `rows()`. */
  shape: [rowCount: number, columnCount: number];
  element: Element;
  /** Whether the table positions content, such as a menu, rather than holds data. */
  isLayout: boolean;
  isHidden: boolean;
  columnNames: string[];
  /** The values of the first three records, each truncated to 80 characters. */
  preview: string[][];
}

export interface TableFilters {
  /** A regular expression to search for in the caption and in each cell. */
  match?: string | RegExp | null;
  /** A case-insensitive substring or a pattern, for the caption, title rows and preceding lines. */
  heading?: string | RegExp | null;
  /** Names that the table must all have, each as a whole name or as one level of a joined name. */
  columnNames?: OneOrMany<string> | null;
}

export interface Link {
  /** The `href`, resolved against `<base>` and the page's URL. */
  url: string;
  /** The visible text, or the `alt` of a link that has only images. */
  text: string;
  element: Element;
}

/** A string must be equal, `true` requires a value and `false` its absence. An array means "any". */
export type Filter = OneOrMany<string | RegExp | boolean | ((value: string) => unknown)>;

export interface FindOptions {
  /** Filters by attribute name. */
  attrs?: Mapping<Filter> | null;
  /** A filter for the whole `class` value and for each name in it. */
  class?: Filter | null;
  /** A filter for the element's whole, untrimmed `text`. */
  text?: Filter | null;
  /** If false, search only the children. */
  recursive?: boolean;
}

export type XPathVariable = string | number | boolean | Node | Iterable<Node>;

/** In a node-set, attributes and text nodes are strings. */
export type XPathValue = string | number | boolean | (Node | string)[];

/**
 * The base class of all nodes. A node is read-only, and has one object, so `===` compares nodes. It
 * remains usable after other pages are parsed, and after an error. A method that takes a selector
 * or an expression throws a SyntaxError if it is invalid.
 */
export class Node {
  protected constructor();

  readonly parent: Node | null;
  readonly nextSibling: Node | null;
  readonly previousSibling: Node | null;
  readonly nextElementSibling: Element | null;
  readonly previousElementSibling: Element | null;
  /** The child nodes, including text and comments. */
  readonly children: Node[];
  /** The parent, its parent and so on, including the Document. */
  readonly ancestors: IterableIterator<Node>;
  readonly nextSiblings: IterableIterator<Node>;
  /** The earlier siblings, nearest first. */
  readonly previousSiblings: IterableIterator<Node>;
  /** All descendants in document order, excluding template content. */
  readonly descendants: IterableIterator<Node>;
  /** The DOM's textContent. */
  readonly text: string;
  /** The DOM's outerHTML. */
  readonly html: string;
  readonly innerHtml: string;

  /** Returns the text that a reader sees, with each block on its own line. */
  toText(options?: DropOptions): string;

  /** Converts what a reader sees to GitHub-flavoured Markdown. */
  toMarkdown(options?: MarkdownOptions): string;

  /** Returns the links at or below this node. `baseUrl` is the page's URL. */
  getLinks(baseUrl?: string | UrlObject | null): Link[];

  /** Returns the descendant elements that match a CSS selector. `:scope` is this node. */
  select(selector: string, options?: LimitOptions): Element[];

  selectOne(selector: string): Element | null;

  /** Returns the visible text of each match, or its `::text` or `::attr(name)`. */
  selectValues(selector: string, options?: LimitOptions): string[];

  /** Returns a record for each match, with the first value of each field's selector below it. */
  selectRecords<Name extends string>(
    selector: string,
    fields: Readonly<Record<Name, string>> | ReadonlyMap<Name, string>,
    options?: LimitOptions,
  ): Records<string | null, Name>;

  /** Returns the first descendant element that passes every filter. */
  find(tag?: Filter | null, options?: FindOptions): Element | null;

  findAll(tag?: Filter | null, options?: FindOptions & LimitOptions): Element[];

  /** Evaluates an XPath 1.0 expression. `variables` has the value of each `$name`. */
  xpath(expression: string, variables?: Mapping<XPathVariable>): XPathValue;

  /** Returns the rows of every table at or below this node, in document order. */
  tables(options?: TableOptions): string[][][];

  /** Returns the metadata of every table, in the order of `tables()`. */
  describeTables(options?: DropOptions): TableInfo[];

  /**
   * Returns the largest visible data table at or below this node that passes every filter.
   * @throws {TableNotFoundError} No table passes.
   */
  getTable(filters?: TableFilters): Element;
}

/** The table methods throw a TypeError unless the element is a table, by its tag or ARIA role. */
export class Element extends Node {
  /** The local name, in lower case except for SVG's mixed-case names. */
  readonly tag: string;
  readonly namespace: "html" | "svg" | "math";
  /** The attributes, as a frozen object without a prototype. */
  readonly attrs: Readonly<Record<string, string | undefined>>;
  /** The content of a `template`, and otherwise `null`. */
  readonly content: Fragment | null;

  /** Returns the value of the attribute `name`, which may be in any ASCII case. */
  attr(name: string): string | null;
  attr<Default>(name: string, defaultValue: Default): string | Default;

  matches(selector: string): boolean;

  /** Returns this element or its nearest ancestor that matches `selector`. */
  closest(selector: string): Element | null;

  /** Returns a rectangular grid of cell texts. A spanning cell fills all its slots. */
  rows(options?: TableOptions): string[][];

  /** Returns the grid of `rows()` with elements instead of texts, and `null` for padding. */
  cells(options?: TableOptions): (Element | null)[][];

  /**
   * Returns the rows below the header, as objects keyed by column name.
   * @throws {RangeError} An option names a row or column that the table lacks, or forces a type to
   * which a cell does not convert.
   */
  records(options?: TextRecordOptions & { [Name in ValueOptionName]?: never }): Records<string>;
  records(options?: RecordOptions): Records;

  /** Describes the columns that `records` returns, except that `typed` defaults to true. */
  getSchema(options?: RecordOptions): TableSchema;
}

export type ValueOptionName = Exclude<keyof RecordOptions, keyof TextRecordOptions>;

/** The root node of a parsed page. */
export class Document extends Node {
  /** The WHATWG name of the page's encoding, or `null` if the page was a string. */
  readonly encoding: string | null;

  /**
   * Returns `Element.records` for the table at `index` (default 0) of `tables()`.
   * @throws {RangeError} `index` is out of range.
   */
  records(
    index?: number,
    options?: TextRecordOptions & { [Name in ValueOptionName]?: never },
  ): Records<string>;
  records(index?: number, options?: RecordOptions): Records;

  /** Returns `Element.getSchema` for the table at `index` (default 0) of `tables()`. */
  getSchema(index?: number, options?: RecordOptions): TableSchema;
}

/** The content of a `template` element. */
export class Fragment extends Node {
  private readonly brand: unknown;
}

export class Text extends Node {
  private readonly brand: unknown;
  readonly data: string;
}

export class Comment extends Node {
  private readonly brand: unknown;
  readonly data: string;
}

/** A processing instruction, `<?target data?>`. */
export class ProcessingInstruction extends Node {
  readonly target: string;
  readonly data: string;
}

export class Doctype extends Node {
  readonly name: string;
  readonly publicId: string;
  readonly systemId: string;
}

/** Processes pages under one set of limits, in instances that no other Sandbox uses. */
export class Sandbox {
  /** Returns a sandbox for the package's own module, which is compiled once. */
  static create(options?: SandboxOptions): Promise<Sandbox>;

  /** `wasm` is the content of wasmhtml.wasm, its URL, or the compiled `WebAssembly.Module`. */
  static create(
    wasm: BinaryData | UrlObject | Record<never, never> | null,
    options: SandboxOptions | undefined,
  ): Promise<Sandbox>;
  static create(wasm: BinaryData | UrlObject): Promise<Sandbox>;

  /** `module` is the compiled wasmhtml.wasm, a `WebAssembly.Module`. */
  constructor(module: object, options?: SandboxOptions);

  readonly limits: Readonly<Limits>;
  readonly isolate: boolean;

  /**
   * Parses a page as a browser does. Malformed markup is never an error.
   * @throws {RangeError} `encoding` is unknown.
   */
  parse(markup: string | BinaryData, options?: ParseOptions): Document;

  /** Parses the content of a `context` element, such as `"td"` or `"svg path"`, and returns it. */
  parseFragment(markup: string | BinaryData, context?: string, options?: FragmentOptions): Element;

  /**
   * Detects the encoding as `parse` does.
   * @throws {RangeError} A label is unknown, or the options leave no encoding.
   */
  detect(data: BinaryData, options?: DetectOptions): EncodingMatch;

  /** Returns every encoding that the detector has not eliminated, the most probable first. */
  detectAll(data: BinaryData, options?: DetectOptions): EncodingMatch[];

  /** Decodes bytes as `parse` does. Without an `encoding` label, the encoding is detected. */
  decode(data: BinaryData, encoding?: string | null): string;
}
