// Analyses the moves as they are typed. In this folder: npm install && npm run dev
import { openEngine } from 'rookery';

const [input, list, alert] = ['input', 'ol', 'p'].map((tag) => document.querySelector(tag));
const opening = openEngine('mlp', { Hash: 64 });
let analysis;

function show({ multipv, score, depth, pv }) {
  const item = list.children[multipv - 1] ?? list.appendChild(document.createElement('li'));
  const value = 'cp' in score ? (score.cp / 100).toFixed(2) : `#${score.mate}`;
  item.textContent = `${value} at depth ${depth}: ${pv.join(' ')}`;
}

async function analyse() {
  analysis?.abort();
  analysis = new AbortController();
  const { signal } = analysis;
  list.replaceChildren();
  alert.textContent = '';
  try {
    const onInfo = (line) => signal.aborted || show(line);
    await (await opening).analyse({ moves: input.value }, { depth: 24, multipv: 3, signal, onInfo });
  } catch (error) {
    alert.textContent = error.message;
  }
}

input.addEventListener('input', analyse);
analyse();
