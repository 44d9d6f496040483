// Builds records: objects whose keys are column names, which the page controls.

const MAX_ARRAY_INDEX = 2 ** 32 - 2;
const MIN_SPARSE_INDEX = 32;

/**
 * Returns `rowCount` records, whose values are `getValue(rowIndex, columnIndex)`. The array's
 * `columns` property has the names in order, because an object lists integer keys first.
 */
export function buildRecords(names, rowCount, getValue) {
  // Each key is an own property before it is assigned, so that `__proto__` is an ordinary name.
  const template = Object.fromEntries(names.map((name) => [name, null]));
  // For a key such as "900", V8 allocates that many slots in every record, unless the record has
  // had a key that is too large for an array.
  const isSparse = names.some((name) => /^\d+$/.test(name) && Number(name) >= MIN_SPARSE_INDEX);
  const createSparseRecord = () => {
    const record = { [MAX_ARRAY_INDEX]: null, ...template };
    if (!Object.hasOwn(template, MAX_ARRAY_INDEX)) delete record[MAX_ARRAY_INDEX];
    return record;
  };
  const records = [];
  for (let rowIndex = 0; rowIndex < rowCount && names.length > 0; rowIndex++) {
    const record = isSparse ? createSparseRecord() : { ...template };
    for (let columnIndex = 0; columnIndex < names.length; columnIndex++) {
      record[names[columnIndex]] = getValue(rowIndex, columnIndex);
    }
    records.push(record);
  }
  return Object.defineProperty(records, "columns", { value: names });
}

/** Returns the records of `slots`, a flat array in row-major order. */
export function buildRecordsFromSlots(names, rowCount, slots) {
  const getValue = (rowIndex, columnIndex) => slots[rowIndex * names.length + columnIndex];
  return buildRecords(names, rowCount, getValue);
}
