
"use strict";
// The page is handed every position, and plays no move itself. Text is only ever set as text.
// An address is a game's name, a move and perhaps a variation: #20, #end, #21v2 or #game7-20.
const byId = (id) => document.getElementById(id);
const { games, tables } = JSON.parse(byId("games").textContent);
const [viewer, main] = [byId("viewer"), document.querySelector("main")];
const boxes = ["words", "market", "seats", "moves", "help"].map(byId); // these may scroll
const COLOURS = { R: "red", B: "blue", G: "green", Y: "yellow", P: "purple", W: "white" };
const TRACKS = "abcdefgh";
let name, game, table; // the game that is shown
let line, index; // its line, where 0 is the game as played, and the step within that line
let opener = null; // the link of the report that opened it

function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children);
  return element;
}
const set = Object.assign;
const text = (words, classes = "") => make("bdi", classes, String(words));
const row = (left, right) => make("div", "row", left, right);
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const link = (href, classes, ...children) => set(make("a", classes, ...children), { href });
const steps = () => game.lines[line].steps;

/** Set the names apart, or one in a script that runs from right to left would reorder the sentence. */
function sentence(words, names = game.names.filter((each) => /[\u0590-\u08ff]/.test(each))) {
  if (!names.length) return [words];
  return words.split(names[0]).flatMap((part) => [text(names[0]), ...sentence(part, names.slice(1))]).slice(1);
}

function ofSeat(seat, element) {
  element.style.setProperty("--seat", seat === undefined ? "" : `var(--s${seat})`);
  return element;
}

/** Split a position's line of text into its parts. */
function read(step) {
  const [tracks, market, ...seats] = step.at.replaceAll("-", "").split(" ");
  const [mover, phase] = seats.splice(-2);
  const numbers = (list) => list.split(",").filter(Boolean).map(Number);
  const seat = ([cauldron, hand, brewed]) => ({ cauldron, hand: numbers(hand), brewed: numbers(brewed) });
  return {
    tracks: tracks.split("/"), market: numbers(market), seats: seats.map((each) => seat(each.split(":"))),
    mover: mover - 1, phase,
  };
}

// The table

const groups = (letters) => letters.match(/(.)\1*/g) ?? [];
const inWords = (group) => `${group.length} ${COLOURS[group[0]]}`;
const heaps = (letters) =>
  make("span", "", ...groups(letters).map((group) =>
    set(make("span", `heap ${group[0]}`, group.length + group[0]), { title: inWords(group) })));
const cardName = (number) => table.cards[number - 1][0] || `Card ${number}`;

function card(number, step = {}) {
  if (!number) return make("div", "card");
  const [, needs, points, stars] = table.cards[number - 1];
  const mark = step.card === number ? "taken" : step.better?.card === number ? "better" : "";
  return make("div", `card ${mark}`,
    row(text(cardName(number), "name"), text(`#${number}`, "muted")),
    row(heaps(needs), make("b", "", `${counted(points, "pt")} ${"★".repeat(stars)}`)));
}

const cards = (numbers, slots, step) =>
  make("div", "cards", ...Array.from({ length: Math.max(slots, numbers.length) }, (_, n) => card(numbers[n], step)));

function drawSeats(step, at, mover, shown = mover ?? at.mover) {
  const start = read(game.lines[0].steps[0]);
  const moves = (seat) => (seat === mover ? "to-move" : "");
  byId("seats").replaceChildren(...at.seats.map(({ cauldron, hand, brewed }, seat) => {
    const points = brewed.map((number) => table.cards[number - 1][2]).join("+");
    const potions = `${brewed.length} of ${table.potions}${points && `: ${points} pts`}`;
    const brewedRow = make("div", "holds", text("Potions", "name"), potions, text(hand.length ? "Hand ↓" : "", "name hand"));
    return ofSeat(seat, make("div", `panel seat ${moves(seat)} ${seat === shown ? "shown" : ""}`,
      row(text(game.names[seat], "name"), text(`score ${step.scores[seat]}`)),
      make("div", "holds", text("Cauldron", "name"), cauldron ? heaps(cauldron) : "empty"),
      set(brewedRow, { title: brewed.map(cardName).join(", ") }),
      cards(hand, start.seats[seat].hand.length, step)));
  }));
  byId("tabs").replaceChildren(...game.names.map((player, seat) => {
    const tab = make("button", `row ${moves(seat)}`, text(player, "name"), make("b", "", step.scores[seat]));
    tab.setAttribute("aria-pressed", seat === shown);
    tab.onclick = () => {
      drawSeats(step, at, mover, seat);
      byId("tabs").children[seat].focus();
    };
    return ofSeat(seat, tab);
  }));
}

function drawTracks(step, at) {
  const places = [...Array(table.depth).keys()];
  const track = (letters, t) => make("div", "track", text(TRACKS[t]), ...places.map((place) => {
    const spot = TRACKS[t] + (place + 1);
    const marks = Object.entries({ taken: step.taken, explodes: step.explodes, better: step.better?.taken });
    const classes = marks.filter(([, spots]) => spots?.includes(spot)).map(([mark]) => mark);
    const marble = make("span", `marble ${letters[place]} ${classes.join(" ")}`, letters[place]);
    marble.title = [spot, COLOURS[letters[place]], ...classes].join(", ");
    return make("div", "", letters[place] ? marble : "");
  }));
  const rows = make("div", "rows", text(""), ...places.map((place) => text(place + 1)));
  viewer.style.cssText = `--tracks: ${at.tracks.length}; --depth: ${table.depth}`;
  byId("tracks").replaceChildren(rows, ...at.tracks.map(track));
}

/** The marked marbles of the step before shrink away, and the others slide to their new places. */
function slide(before) {
  const gone = [...(before.taken ?? []), ...(before.explodes ?? [])];
  read(before).tracks.forEach((letters, t) => {
    const [, ...cells] = byId("tracks").children[t + 1].children;
    const kept = [...letters].map((_, place) => place).filter((place) => !gone.includes(TRACKS[t] + (place + 1)));
    cells.forEach((cell, place) => {
      const fall = kept[place] === undefined ? 1 : kept[place] - place;
      const from = { translate: `0 ${-fall * cell.offsetHeight}px`, opacity: place < kept.length ? 1 : 0 };
      const timing = { duration: 260, delay: gone.length ? 180 : 0, fill: "backwards", easing: "ease-in" };
      if (fall) cell.firstElementChild?.animate([from, {}], timing);
      if (letters[place] && !kept.includes(place)) {
        const ghost = cell.appendChild(make("span", `marble leaving ${letters[place]}`));
        ghost.animate([{}, { scale: 0 }], 260).onfinish = () => ghost.remove();
      }
    });
  });
}

// The current step

function turnWords(step, at) {
  if (at.phase === "over" || (!line && index === steps().length - 1)) {
    return line ? "the game would be over" : step.words;
  }
  const round = at.phase.startsWith("final") ? "Final round · " : "";
  if (!step.after) return `${round}${game.names[at.mover]} to move`;
  return `${round || (line ? "" : `${game.names[step.seat]} ended the turn · `)}next: ${game.names[at.mover]}`;
}

function show() {
  const [step, { label, first }] = [steps()[index], game.lines[line]];
  const at = read(step);
  const mover = step.seat ?? (at.phase === "over" || (!line && index) ? undefined : at.mover);
  viewer.classList.toggle("variation", line > 0);
  ofSeat(mover, byId("turn")).replaceChildren(line ? "Variation, not played: " : "", ...sentence(turnWords(step, at)));
  drawTracks(step, at);
  drawSeats(step, at, mover);
  byId("market").replaceChildren(
    row(make("b", "name", "Market"), text(`deck ${step.deck}`, "muted")),
    cards(at.market, table.market, step));
  const keys = [["taken", step.taken, "taken"], ["taken", step.card, "brewed"], ["explodes", step.explodes, "explodes"],
    ["better", step.better?.taken ?? step.better?.card, step.offers && game.lines[step.offers[0]].label.toLowerCase()]];
  byId("marks").replaceChildren(step.move ? `${step.after ? "After" : "Before"} move ${first + index}` : "",
    ...keys.flatMap(([mark, spots, words]) => (spots ? [make("span", `marble ${mark}`), words] : [])));
  const number = `${line ? `${label}, move ` : ""}${first + index}.`;
  const words = step.move ? `${number} ${step.words} ${isError(step) ? "" : step.mark}` : step.words;
  byId("words").replaceChildren(...[["", words], ...step.notes].map(([kind, note]) =>
    kind === "comment" ? set(make("p", kind, note), { dir: "auto" }) : make("p", kind, ...sentence(note))));
  byId("words").scrollTop = 0;
  drawOffers(step, first);
  const limits = { first: !line && !index, back: !line && !index, next: index === steps().length - 1 };
  for (const [id, isDone] of Object.entries({ ...limits, last: limits.next })) byId(id).ariaDisabled = isDone;
  if (game.chances) markChances();
  markMove();
  markCuts();
}

function drawOffers(step, first) {
  const hadFocus = byId("offers").contains(document.activeElement);
  const offers = line
    ? [link(address(0, first), "button", "‹ Back to the game")]
    : (step.offers ?? []).map((other) => link(address(other, 0), "button", text(game.lines[other].label), " ›"));
  const hint = make("p", "muted", line || index ? "" : "Press › or → to step through the game.");
  byId("offers").replaceChildren(...(offers.length ? offers : [hint]));
  if (hadFocus) (offers[0] ?? byId("next")).focus({ preventScroll: true });
}

/** A box with more text below its edge says so. */
function markCuts() {
  for (const box of boxes) {
    box.classList.remove("cut");
    box.classList.toggle("cut", box.scrollHeight - box.scrollTop > box.clientHeight + 6);
  }
}

// The list of moves and the graph

function moveLink(inLine, step, n) {
  const colour = (spot) => read(step).tracks[TRACKS.indexOf(spot[0])][spot[1] - 1];
  const what = step.taken
    ? make("span", `heap ${colour(step.taken[0])}`, step.taken.join(" "))
    : text(step.card ? cardName(step.card) : "end");
  const isNoted = step.notes.some(([kind]) => kind === "comment" || kind === "remark");
  const number = text(`${game.lines[inLine].first + n}.\u00a0`, "muted");
  return link(address(inLine, n), isNoted ? "noted" : "", number, what, make("b", "", step.mark));
}

function listMoves() {
  const rows = [];
  let turn = null; // the row that the next move joins
  game.lines[0].steps.forEach((step, number) => {
    if (step.move) {
      if (!turn) rows.push(turn = ofSeat(step.seat, make("p", "", text(game.names[step.seat], "name"))));
      turn.append(moveLink(0, step, number));
    } else rows.push(make("p", "", link(address(0, number), "", number ? "The end" : "The start")));
    if (step.move === "end") turn = null;
    game.lines.forEach((other, n) => {
      if (!other.listed || other.first !== number) return;
      const moves = other.steps.slice(0, -1).map((each, place) => moveLink(n, each, place));
      rows.push(make("p", "line", "Variation:", ...moves));
      turn = null;
    });
  });
  byId("moves").replaceChildren(...rows);
}

function markMove() {
  const list = byId("moves");
  const find = (href) => [...list.querySelectorAll("a")].find((move) => move.getAttribute("href") === href);
  const here = find(address(line, index)) ?? find(address(0, game.lines[line].first));
  list.querySelector(".here")?.classList.remove("here");
  here.classList.add("here");
  const below = here.offsetTop - list.scrollTop;
  if (below < -here.offsetHeight || below > list.clientHeight - (list.matches(":hover") ? 0 : here.offsetHeight)) {
    list.scrollTop = here.offsetTop - list.clientHeight / 2;
  }
}

const graph = viewer.querySelector("svg");
const across = (move) => (100 * move) / Math.max(game.chances.length - 1, 1);

function shape(tag, attributes) {
  const element = graph.appendChild(document.createElementNS(graph.namespaceURI, tag));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
}

/** Each seat's chances are a band, and the first seat's is the lowest. */
function drawGraph() {
  const level = (move, seats) => 100 - 100 * game.chances[move].slice(0, seats).reduce((a, b) => a + b, 0);
  const edge = (seats) => game.chances.map((_, move) => `${across(move)},${level(move, seats)}`);
  graph.replaceChildren();
  game.names.forEach((_, seat) =>
    shape("polygon", { class: `s${seat}`, points: [...edge(seat), ...edge(seat + 1).reverse()].join(" ") }));
  game.lines[0].steps.forEach((step, move) => {
    const y = isError(step) && Math.min(Math.max(level(move, Math.max(step.seat, 1)), 5), 95);
    if (y) shape("path", { class: "dot", d: `M${across(move)},${y}h0` });
  });
  shape("path", { id: "now" });
}

function markChances() {
  const move = Math.min(line ? game.lines[line].first - 1 : index, game.chances.length - 1);
  const keys = game.names.map((player, seat) => make("span", "key", make("i", `s${seat}`), text(player, "name"),
    make("b", "", `${Math.round(100 * game.chances[move][seat])}%`)));
  const when = move ? `after move ${move}` : "at the start";
  byId("chances").firstElementChild.replaceChildren(text(`Winning chances ${when}${line ? " of the game" : ""}`), ...keys);
  byId("now").setAttribute("d", `M${across(move)},0v100`);
}

// Addresses

const isError = (step) => step.notes.some(([kind]) => kind === "verdict");

function address(inLine, step) {
  const { first, steps } = game.lines[inLine];
  const n = Math.min(Math.max(step, 0), steps.length - 1);
  return `#${name}${inLine ? `${first + n}v${inLine}` : n === steps.length - 1 ? "end" : n}`;
}

function open() {
  table = tables[game.table];
  viewer.classList.toggle("many", game.names.length > 2);
  byId("players").replaceChildren(...game.names.flatMap((player) => [" vs ", text(player)]).slice(1));
  byId("about").replaceChildren(...sentence(game.about));
  byId("rules").replaceChildren(...table.rules.map(([head, rule]) => make("p", "", make("b", "", head && `${head}: `), rule)));
  const sample = Math.max(table.cards.findIndex((each) => each[3]), 0) + 1;
  const [, needs, points, stars] = table.cards[sample - 1];
  byId("sample").replaceChildren(card(sample));
  byId("sample-words").textContent = `This is card number ${sample}. Brewing it costs ` +
    `${groups(needs).map(inWords).join(" and ")} marbles and scores ${counted(points, "point")}. ` +
    (stars ? "Each star ★ gives a white marble. " : "") + "The cards under a player's name are that player's hand.";
  byId("chances").hidden = !game.chances;
  byId("error").hidden = !game.lines[0].steps.some(isError);
  listMoves();
  if (game.chances) drawGraph();
}

function follow() {
  const [, asked = "", move = "0", other = 0] = location.hash.match(/^#(game\w+-)?(\d+|end)(?:v(\d+))?$/i) ?? [];
  const [previous, wasAt] = [game, [line, index]];
  game = games[(name = asked.toLowerCase())];
  viewer.hidden = !game;
  main.hidden = Boolean(game && name);
  if (!game) {
    if (previous) opener?.scrollIntoView({ block: "center" });
    if (previous) opener?.focus({ preventScroll: true });
    return;
  }
  line = Number(other) < game.lines.length ? Number(other) : 0;
  const wanted = Number.isNaN(Number(move)) ? Infinity : move - game.lines[line].first;
  index = Math.min(Math.max(wanted, 0), steps().length - 1);
  if (game === previous && line === wasAt[0] && index === wasAt[1]) return;
  if (game !== previous) open();
  show();
  if (game !== previous && name) toBoard();
  const isNext = game === previous && line === wasAt[0] && index === wasAt[1] + 1;
  if (isNext && !matchMedia("(prefers-reduced-motion: reduce)").matches) slide(steps()[index - 1]);
}

function toBoard() {
  scrollTo(0, 0);
  byId("players").focus({ preventScroll: true });
}

function go(href, isRepeat) {
  if (isRepeat) location.replace(href); // a key that is held down adds one entry to the history
  else location.hash = href;
  follow();
}

const targets = {
  first: () => address(0, 0),
  back: () => (line && !index ? address(0, game.lines[line].first) : address(line, index - 1)),
  next: () => address(line, index + 1),
  last: () => address(line, Infinity),
  error: () => {
    const errors = game.lines[0].steps.flatMap((step, move) => (isError(step) ? [move] : []));
    return address(0, errors.find((move) => move > (line ? game.lines[line].first : index)) ?? errors[0]);
  },
};
const keys = { Home: targets.first, ArrowLeft: targets.back, ArrowRight: targets.next, End: targets.last };
for (const [id, target] of Object.entries(targets)) byId(id).onclick = () => go(target());
byId("tracks").onclick = () => go(targets.next());
byId("explain").onclick = () => {
  byId("help").showModal();
  markCuts();
};
graph.onclick = (event) => {
  const { left, width } = graph.getBoundingClientRect();
  go(address(0, Math.round(((event.clientX - left) / width) * (game.chances.length - 1))));
};
main.onclick = (event) => {
  opener = event.target.closest(".opens") ?? opener;
  if (game && event.target.closest(".opens")) toBoard();
};
document.onkeydown = (event) => {
  const isElsewhere = !game || byId("help").open || main.contains(event.target);
  if (!keys[event.key] || isElsewhere || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(keys[event.key](), event.repeat);
};
for (const box of boxes) box.onscroll = markCuts;
addEventListener("resize", markCuts);
addEventListener("hashchange", follow);
follow();
