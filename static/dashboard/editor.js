// The correction editor. The server cuts the text into words and gives each its offsets in code
// points; this script only counts words, so an emoji cannot shift a tag.
const form = document.getElementById("editor");
if (form) start();

function start() {
  const byId = (id) => document.getElementById(id);
  const area = byId("words");
  const pieces = [...area.children];
  const words = pieces.filter((piece) => piece.dataset.start);
  const aspectButtons = [...form.querySelectorAll("[data-aspect]")];
  const polarityButtons = [...form.querySelectorAll("[data-polarity]")];
  const names = new Map([...aspectButtons, ...polarityButtons].map(
    ({ dataset }) => [dataset.aspect ? `aspect ${dataset.aspect}` : dataset.polarity, dataset.name],
  ));

  // A mark covers the words from `first` to `last`. The selection runs from anchor to focus.
  let marks = JSON.parse(form.elements.labels.value).map(([start, end, aspect, polarity]) => ({
    first: words.findIndex((word) => Number(word.dataset.end) > start),
    last: words.findLastIndex((word) => Number(word.dataset.start) < end),
    aspect,
    polarity,
  })).filter((mark) => mark.first >= 0 && mark.first <= mark.last);
  let anchor = null;
  let focus = null;
  let chosen = {}; // half a label, until the other half is chosen
  let awaitsLastTap = false;
  const earlier = [];

  const range = () => ({ first: Math.min(anchor, focus), last: Math.max(anchor, focus) });
  const overlap = (one, other) => one.first <= other.last && other.first <= one.last;
  const touched = () => (anchor === null ? [] : marks.filter((mark) => overlap(mark, range())));
  const label = (mark) => `${names.get(`aspect ${mark.aspect}`)}: ${names.get(mark.polarity)}`;
  const piecesOf = ({ first, last }) => pieces.slice(pieces.indexOf(words[first]), pieces.indexOf(words[last]) + 1);
  const textOf = (part) => piecesOf(part).map((piece) => piece.textContent).join("");

  function select(from, to = from) {
    [anchor, focus] = [from, to].map((index) => Math.min(Math.max(index, 0), words.length - 1));
    chosen = {};
    awaitsLastTap = false;
    draw();
    words[focus].scrollIntoView({ block: "nearest" });
  }

  function replace(old, ...fresh) {
    earlier.push(marks);
    marks = [...marks.filter((mark) => !old.includes(mark)), ...fresh].sort((a, b) => a.first - b.first);
    chosen = {};
    draw();
  }

  // The selection takes the place of any tags under it, and keeps what it can of their label.
  function choose(part) {
    if (anchor === null) {
      byId("said").textContent = form.dataset.needWords;
      return;
    }
    awaitsLastTap = false;
    chosen = { ...chosen, ...part };
    const mark = { ...touched()[0], ...range(), ...chosen };
    if (mark.aspect && mark.polarity) replace(touched(), mark);
    else draw();
  }

  function remove() {
    if (touched().length) replace(touched());
  }

  function undo() {
    marks = earlier.pop() ?? marks;
    draw();
  }

  function move(step, extend) {
    if (anchor === null) select(0);
    else if (extend) select(anchor, focus + step);
    else select((step > 0 ? range().last : range().first) + step);
  }

  function jump(step) {
    const here = anchor === null ? -1 : range().first;
    const mark = step > 0
      ? marks.find(({ first }) => first > here) ?? marks[0]
      : marks.findLast(({ first }) => first < here) ?? marks.at(-1);
    if (mark) select(mark.first, mark.last);
  }

  function draw() {
    for (const piece of pieces) {
      piece.className = "";
      delete piece.dataset.label;
    }
    for (const mark of marks) {
      for (const piece of piecesOf(mark)) piece.classList.add("marked", mark.polarity.toLowerCase());
      words[mark.last].dataset.label = label(mark);
    }
    if (anchor !== null) for (const piece of piecesOf(range())) piece.classList.add("selected");

    const [current] = touched();
    const shown = { ...current, ...chosen };
    for (const button of aspectButtons) button.ariaPressed = button.dataset.aspect === shown.aspect;
    for (const button of polarityButtons) button.ariaPressed = button.dataset.polarity === shown.polarity;
    byId("said").textContent = anchor === null ? "" : `“${textOf(range())}” ${current ? label(current) : ""}`;
    form.elements.labels.value = JSON.stringify(marks.map(({ first, last, aspect, polarity }) => (
      [Number(words[first].dataset.start), Number(words[last].dataset.end), aspect, polarity]
    )));
  }

  // Dragging uses the browser's own selection, which works by mouse, pen and finger alike.
  function takeDragged() {
    const selection = getSelection();
    if (selection.isCollapsed) return false;
    const dragged = selection.getRangeAt(0);
    const isInside = ({ firstChild: text }) => dragged.intersectsNode(text)
      && !(text === dragged.startContainer && dragged.startOffset === text.length)
      && !(text === dragged.endContainer && dragged.endOffset === 0);
    const first = words.findIndex(isInside);
    if (first >= 0) select(first, words.findLastIndex(isInside));
    return first >= 0;
  }

  function clickWord(event) {
    const index = words.indexOf(event.target);
    if (index < 0) return;
    const mark = marks.find((one) => overlap(one, { first: index, last: index }));
    if (anchor !== null && (event.shiftKey || awaitsLastTap)) select(anchor, index);
    else if (mark) select(mark.first, mark.last);
    else {
      select(index);
      awaitsLastTap = true;
    }
  }

  function actionFor({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return key === "z" && !altKey ? undo : null;
    const digit = /^Digit(\d)$/.exec(code)?.[1] ?? key;
    const aspect = aspectButtons.find(({ dataset }) => dataset.key === (shiftKey ? "⇧" : "") + digit);
    const polarity = { "+": "POSITIVE", "=": "POSITIVE", ".": "NEUTRAL", "-": "NEGATIVE" }[key];
    if (aspect) return () => choose({ aspect: aspect.dataset.aspect });
    if (polarity) return () => choose({ polarity });
    return {
      ArrowLeft: () => move(-1, shiftKey),
      ArrowRight: () => move(1, shiftKey),
      ArrowUp: () => jump(-1),
      ArrowDown: () => jump(1),
      Home: () => select(shiftKey ? anchor ?? 0 : 0, 0),
      End: () => select(shiftKey ? anchor ?? 0 : Infinity, Infinity),
      Delete: remove,
      Backspace: remove,
      Enter: () => byId("save").click(),
      n: () => byId("skip").click(),
    }[key];
  }

  area.addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    // A held Enter would approve one unread review after another.
    if (!(event.repeat && event.key === "Enter")) action();
  });
  document.addEventListener("selectionchange", takeDragged);
  area.addEventListener("mousedown", (event) => event.shiftKey && event.preventDefault());
  area.addEventListener("click", (event) => {
    if (takeDragged()) getSelection().removeAllRanges();
    else clickWord(event);
  });
  for (const button of [...aspectButtons, ...polarityButtons, byId("remove")]) {
    button.addEventListener("click", () => {
      const { aspect, polarity } = button.dataset;
      getSelection().removeAllRanges();
      if (aspect || polarity) choose(aspect ? { aspect } : { polarity });
      else remove();
      area.focus({ preventScroll: true });
    });
  }
  // Saving now would silently drop a tag that has only half its label.
  form.addEventListener("submit", (event) => {
    if (!Object.keys(chosen).length || event.submitter?.name === "revert") return;
    event.preventDefault();
    byId("said").textContent = form.dataset.needBoth;
  });

  draw();
  area.focus({ preventScroll: true });
}
