// One array as a grid of cells. A frame says which elements each cell stands for:
// an element is at x = index % length and y = index / length, and a cell covers width by height.

const MARKS = {
  right: ["", "written, and right"],
  written: ["", "written"],
  read: ["", "only read"],
  untouched: ["", "untouched"],
  own: ["", "in a local array"],
  partly: ["", "only some of them"],
  wrong: ["✗", "wrong"],
  missed: ["?", "never written, but should be"],
  twice: ["2", "written by two threads or more"],
  named: ["!", "named in a finding"],
  outside: ["!", "out of bounds"],
};
const MOST_STRAY_ROWS = 6;
const MOST_CLOSE_UP_ROWS = 32;
// The sizes of a cell, in pixels: at most, and at least for a number, for a sign, and to be seen at all.
const CELL = { largest: 22, forNumber: 18, forSign: 9, smallest: 5 };
const LETTER_WIDTH = 6.1;

/** The width that is left for cells beside so many letters of labels. */
const roomBeside = (width, letters) => width - 16 - letters * LETTER_WIDTH;

/** How many cells go in a row, for an array that has no rows of its own. */
function cellsInRow(cells, room) {
  if (cells <= 256) return [32, 16].find((count) => count * CELL.forNumber <= room) ?? 8;
  return [64, 32].find((count) => count * CELL.forSign <= room) ?? 16;
}

/** For cells that show values: the text of each element, and the width that the longest needs. */
function valueCells(contents, elements) {
  const MOST_LETTERS = 24;
  if (!contents) return undefined;
  const texts = range(elements).map((element) => shortened(contents(element)));
  const cut = texts.map((text) => (text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}…` : text));
  return { texts: cut, width: Math.ceil((Math.max(1, ...cut.map(({ length }) => length)) + 2) * LETTER_WIDTH + 4) };
}

const rowIn = (frame, element) => Math.floor(element / frame.length / frame.height);
const columnIn = (frame, element) =>
  Math.floor((element - Math.floor(element / frame.length) * frame.length) / frame.width);

/** Its rows are the array's, those of the nearest `strays`, and those of all elements that are `named`. */
function wholeFrame(array, rowLength, { strays, named, room, values }) {
  const cells = Math.ceil(array.elements / array.cell_width);
  const inRow = values ? 2 ** Math.floor(Math.log2(room / values.width)) : cellsInRow(cells, room);
  const length = rowLength || array.cell_width * Math.max(1, inRow);
  const frame = { length, width: array.cell_width, height: array.cell_height, isTable: rowLength > 0 };
  const inside = range(array.elements > 0 ? rowIn(frame, array.elements - 1) + 1 : 0);
  const distance = (row) => Math.max(-row, row - inside.length);
  const outside = sortedSet(strays.map((element) => rowIn(frame, element)))
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_STRAY_ROWS);
  frame.rows = sortedSet([...inside, ...outside, ...named.map((element) => rowIn(frame, element))]);
  const fitsOneRow = !rowLength && frame.rows.length === 1 && frame.rows[0] === 0;
  const used = fitsOneRow ? Math.max(array.elements - 1, ...strays) + 1 : length;
  frame.columns = range(Math.ceil(used / frame.width));
  return frame;
}

/** Single elements, in just the rows and columns that hold these. */
function closeUpFrame(array, elements, room) {
  const frame = {
    length: array.row_length || cellsInRow(Infinity, room),
    width: 1,
    height: 1,
    isTable: array.row_length > 0,
  };
  const rows = sortedSet(elements.map((element) => rowIn(frame, element)));
  const columns = sortedSet(elements.map((element) => columnIn(frame, element)));
  frame.rows = rows.slice(0, MOST_CLOSE_UP_ROWS);
  frame.columns = frame.isTable
    ? range(Math.min(64, columns.at(-1) - columns[0] + 1), columns[0])
    : range(frame.length);
  frame.isCut = rows.length > frame.rows.length || columns.at(-1) > frame.columns.at(-1);
  return frame;
}

/** In pixels. Large arrays shrink so that several fit on a screen, unless their signs must be read. */
function cellSize({ rows, columns, isTable }, hasSigns, room) {
  const across = Math.floor(room / columns.length);
  if (rows.length * columns.length <= 320 && rows.length <= 18 && across >= CELL.forNumber)
    return Math.min(CELL.largest, across);
  const toFit = isTable
    ? Math.min(across, 330 / rows.length, rows.length > 24 ? 330 / columns.length : across)
    : across;
  return Math.min(11, Math.max(hasSigns ? CELL.forSign : CELL.smallest, Math.floor(toFit)));
}

/** Draws a line round the cells for which `isInside` holds. */
function outline(rows, isInside) {
  const sides = [
    [0, -1, "2px 0"],
    [0, 1, "-2px 0"],
    [-1, 0, "0 2px"],
    [1, 0, "0 -2px"],
  ];
  rows.forEach((cells, y) => {
    cells.forEach((cell, x) => {
      if (!cell) return;
      const edges = isInside(cell) ? sides.filter(([down, right]) => !isInside(rows[y + down]?.[x + right])) : [];
      cell.node.classList.toggle("mine", isInside(cell));
      cell.node.style.boxShadow = edges.map((side) => `inset ${side[2]} var(--ink)`).join();
    });
  });
}

class ArrayPanel {
  /** `useOf(element)` gives {read, written, own, twice, partly, owner, odd} for the cell that starts there. */
  constructor({ array, frame, strays, named, room, values, namesOwners, judgement, useOf, caption, handlers }) {
    Object.assign(this, { array, frame, judgement, marks: new Set(), cells: new Map() });
    const outside = new Set(strays.map((element) => this.keyOf(element)));
    const inFinding = new Set(named.map((element) => this.keyOf(element)));
    const wrong = new Set();
    for (const [first, end] of judgement?.wrong ?? []) {
      for (let element = first; element < end; ++element) wrong.add(this.keyOf(element));
    }
    const hasSigns =
      outside.size + inFinding.size + wrong.size > 0 || array.cells.some(([, [, , flags]]) => flags & CellFlag.twice);
    const size = values ? CELL.forNumber : cellSize(frame, hasSigns, room);
    this.rows = frame.rows.map((row) =>
      frame.columns.map((column) => {
        const key = `${row},${column}`;
        const first = row * frame.height * frame.length + column * frame.width;
        if (isOutside(array, first) && !outside.has(key)) return null;
        const use = isOutside(array, first) ? {} : useOf(first);
        const mark = outside.has(key) ? "outside" : this.markFor(use, wrong.has(key), inFinding.has(key));
        const number = size >= CELL.forNumber && !frame.isTable && frame.width === 1 && first < 1000 ? first : "";
        const partly = use.partly && ["right", "written", "read"].includes(mark);
        const classes = [mark, partly && "partly", use.odd && "odd"].filter(Boolean);
        const [sign] = MARKS[mark];
        const value = values?.texts[first];
        const node = cellNode(
          classes,
          value === undefined ? sign || number : `${sign === "2" ? "²" : sign} ${value}`.trim(),
        );
        for (const name of classes) this.marks.add(name);
        const cell = { node, panel: this, key, first, mark, owner: use.owner };
        this.cells.set(key, cell);
        return cell;
      }),
    );
    const labelWidth = `${frame.columns.at(-1) * frame.width}`.length * LETTER_WIDTH;
    const every = size >= CELL.forNumber && labelWidth < (values?.width ?? size) ? 1 : size < 9 ? 16 : 8;
    this.node = html(
      values ? "figure.valued" : "figure",
      html(
        "figcaption",
        html("b", array.name.includes(" ") ? capitalised(array.name) : html("code", array.name)),
        " ",
        caption,
      ),
      cellGrid({
        label: array.name,
        size,
        width: values?.width,
        ...handlers,
        name: (cell) => this.nameOf(cell),
        rows: this.rows.map((cells, at) => ({
          cells,
          label: this.rowLabel(at, size),
          note: namesOwners && size >= CELL.forSign && this.ownerNote(at, handlers),
        })),
        columnLabels: frame.isTable
          ? frame.columns.map((column, at) => (at % every ? "" : `${at === 0 ? "x\u00a0" : ""}${column * frame.width}`))
          : values && frame.columns.map((column) => `+${column}`),
      }),
    );
  }

  keyOf(element) {
    return `${rowIn(this.frame, element)},${columnIn(this.frame, element)}`;
  }

  cellAt(element) {
    return this.cells.get(this.keyOf(element));
  }

  markFor(use, isWrong, isNamed) {
    if (use.twice) return "twice";
    if (isNamed) return "named";
    if (use.own) return "own";
    if (isWrong) return use.written ? "wrong" : "missed";
    if (use.written) return this.judgement ? "right" : "written";
    return use.read ? "read" : "untouched";
  }

  rowLabel(at, size) {
    const { rows, height, length, isTable } = this.frame;
    if (this.array.space === "invalid") return "";
    const every = size < CELL.forSign ? 8 : size < CELL.forNumber && rows.length > 8 ? (isTable ? 4 : 2) : 1;
    if (at % every !== 0 && rows[at - 1] === rows[at] - 1) return "";
    return isTable ? `y ${rows[at] * height}` : rows[at] * length;
  }

  /** Names the block that a row belongs to, where that changes. */
  ownerNote(at, { blockName }) {
    const ownerOf = (cells) => {
      const owners = new Set((cells ?? []).filter((cell) => cell && cell.mark !== "outside").map((cell) => cell.owner));
      return owners.size === 1 ? [...owners][0] : undefined;
    };
    const owner = ownerOf(this.rows[at]);
    return !this.frame.isTable && owner !== undefined && owner !== ownerOf(this.rows[at - 1]) && blockName(owner);
  }

  nameOf({ first }) {
    const { length, width, height, isTable } = this.frame;
    const y = Math.floor(first / length);
    const x = first - y * length;
    if (width * height === 1) {
      const hasSubscripts = this.array.dimensions?.length > 1;
      return elementName(this.array, first) + (isTable && !hasSubscripts ? ` (x = ${x}, y = ${y})` : "");
    }
    if (!isTable) return `${this.array.name}, elements ${span(first, first + width - 1)}`;
    return `${this.array.name}, x = ${span(x, Math.min(x + width, length) - 1)} and y = ${span(y, y + height - 1)}`;
  }

  /** Where the panel is wider than the screen, brings its first marked cell into sight. */
  revealMarks() {
    reveal([...this.cells.values()].find(({ mark }) => MARKS[mark][0])?.node);
  }

  outlineElements(elements) {
    const keys = new Set([...elements].map((element) => this.keyOf(element)));
    this.node.classList.toggle("shared-out", keys.size > 0);
    outline(this.rows, (cell) => keys.has(cell?.key));
  }
}

function legendOf(marks, outsideText) {
  const entry = (mark) =>
    html(
      "span",
      html(`i.${mark === "partly" ? "written.partly" : mark}`, MARKS[mark][0]),
      mark === "outside" ? outsideText : MARKS[mark][1],
    );
  return Object.keys(MARKS)
    .filter((mark) => marks.has(mark))
    .map(entry);
}
