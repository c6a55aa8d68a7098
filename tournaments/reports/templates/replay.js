
"use strict";
// Each node is a place in the game, with its position. Text is only ever set as text.
const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const buttons = new Map();
let here = 0;

function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children);
  return element;
}

const marble = (letter) => make("span", `marble ${letter}`, letter);
const marbles = (letters) => make("span", "marbles", ...[...letters].map(marble));
const text = (words, classes = "") => make("bdi", classes, String(words));
const heading = (left, right) => make("div", "heading", text(left), text(right, "muted"));

function card(number, isBrewed = false) {
  const [name, needs, points, stars] = game.cards[number - 1];
  const label = `${number} ${name} ·\u00a0${points}${"★".repeat(stars)}`;
  return isBrewed
    ? make("div", "card brewed", text(`✓ ${label}`))
    : make("div", "card", text(label), marbles(needs));
}

function track(letters, index, takes, better) {
  const places = Array.from({ length: game.depth }, (_, place) => {
    const shown = letters[place] ? marble(letters[place]) : make("span", "marble empty");
    const isHere = ([t, p]) => t === index && p === place;
    shown.classList.toggle("taken", takes.some(isHere));
    shown.classList.toggle("better", better.some(isHere));
    return shown;
  });
  return make("div", "track", text("abcdefgh"[index], "muted"), ...places);
}

function seat(node, [cauldron, hand, brewed], index) {
  return make(
    "div",
    node.mover === index ? "panel to-move" : "panel",
    heading(game.names[index], `score ${node.scores[index]}`),
    make("p", "", cauldron ? marbles(cauldron) : text("empty cauldron", "muted")),
    ...brewed.map((number) => card(number, true)),
    ...hand.map((number) => card(number)),
  );
}

function paragraph(words, classes) {
  return Object.assign(make("p", classes, words), { dir: "auto" });
}

function show(number) {
  const node = game.nodes[number];
  // At an error, the board is the one before it.
  const board = node.verdict ? game.nodes[node.back] : node;
  const next = node.next === number ? [] : game.nodes[node.next].takes;
  const [coming, better] = node.verdict ? [node.takes, node.better] : [next, []];
  buttons.get(here)?.classList.remove("here");
  here = number;
  byId("tracks").replaceChildren(...board.tracks.map((each, n) => track(each, n, coming, better)));
  byId("market").replaceChildren(
    heading("Market", `bag ${board.supplies[0]} · deck ${board.supplies[1]}`),
    ...board.market.map((each) => card(each)),
  );
  byId("seats").replaceChildren(...board.seats.map((each, n) => seat(board, each, n)));
  const words = node.words ?? "Step with the buttons or ← →. A ring marks the next take.";
  const key = `Shown before the move${better.length ? "; ! is better" : ""}.`;
  byId("words").replaceChildren(
    make("p", "", node.move ? `${node.number}. ${words} ${node.mark}` : words),
    ...(number === 0 && game.story ? [paragraph(game.story, "verdict")] : []),
    ...(node.verdict ? [paragraph(node.verdict, "verdict")] : []),
    ...node.comments.map((comment) => paragraph(comment, "comment")),
    ...(node.verdict ? [paragraph(key, "muted")] : []),
  );
  const button = buttons.get(number);
  button?.classList.add("here");
  byId("moves").scrollTop = (button?.offsetTop ?? 0) - byId("moves").clientHeight / 2;
  if (game.graph) showChances();
}

function showChances() {
  const point = game.graph.findIndex(([number]) => number === here);
  const value = point < 0 ? "not known in a variation" : `${Math.round(100 * game.graph[point][1])}%`;
  byId("chances").firstElementChild.replaceChildren("Winning chances, ", text(game.names[0]), `: ${value}`);
  for (const end of ["x1", "x2"]) byId("now").setAttribute(end, point < 0 ? -9 : across(point));
}

const across = (point) => (100 * point) / Math.max(game.graph.length - 1, 1);

function drawGraph() {
  const svg = document.querySelector("svg");
  const points = game.graph.map(([, chances], n) => `${across(n)},${100 - 100 * chances}`);
  svg.firstElementChild.setAttribute("points", `0,100 ${points.join(" ")} 100,100`);
  svg.onclick = (event) => {
    const box = svg.getBoundingClientRect();
    const point = Math.round(((event.clientX - box.left) / box.width) * (game.graph.length - 1));
    show(game.graph[Math.min(Math.max(point, 0), game.graph.length - 1)][0]);
  };
  byId("chances").hidden = false;
}

function listMoves() {
  const open = [byId("moves")];
  for (const step of game.order) {
    if (step === "(") {
      open.push(open.at(-1).appendChild(make("div", "variation")));
    } else if (step === ")") {
      open.pop();
    } else {
      const { number, move, mark, comments } = game.nodes[step];
      const button = make("button", move === "end" ? "quiet" : "", `${number}. ${move}${mark}`);
      button.classList.toggle("noted", comments.length > 0);
      button.onclick = () => show(step);
      buttons.set(step, open.at(-1).appendChild(button));
    }
  }
}

function lineEnd(number) {
  while (game.nodes[number].next !== number) number = game.nodes[number].next;
  return number;
}

const steps = {
  first: () => show(0),
  back: () => show(game.nodes[here].back),
  next: () => show(game.nodes[here].next),
  last: () => show(lineEnd(here)),
};
const keys = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.next, End: steps.last };
for (const [id, step] of Object.entries(steps)) byId(id).onclick = step;
byId("tracks").onclick = steps.next;
document.onkeydown = (event) => {
  if (keys[event.key] && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    keys[event.key]();
  }
};
listMoves();
if (game.graph) drawGraph();
// An address that ends in #12 opens at that move of the game.
const asked = Number(location.hash.slice(1));
let first = 0;
while (game.nodes[first].number < asked && game.nodes[first].next !== first) first = game.nodes[first].next;
show(first);
