import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { knownTag } from '../../../arena/review/summary.ts';
import { NEW_GAME } from '../../../core/chess/game.ts';
import type { PgnGame } from '../../../core/chess/pgn-parser.ts';
import { treeOf, treeOfGame } from '../../../core/chess/pgn-tree.ts';
import { messageOf } from '../../../core/errors.ts';
import { DATE } from '../game/games-dialog.tsx';
import { parseGames } from '../game/pgn.ts';
import { counted, sentence, showError } from '../messages.ts';
import { analyses, type SavedAnalysis } from '../store/analyses.ts';
import { newestFirst } from '../store/collection.ts';
import { Button, FileButton } from '../widgets/buttons.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { SavedRow } from '../widgets/saved-row.tsx';
import { setWords, wordsIn } from './comments.ts';
import { type Study, titleOf } from './study.ts';

/** The search field finds the games beyond these. */
const MAX_GAMES_LISTED = 200;

interface DialogProps {
  study: Study;
  onClose(): void;
}

function detailOf(game: PgnGame): string {
  const tags = ['Result', 'Event', 'Date'].map((name) => knownTag(game, name));
  return [...tags, counted(Math.ceil(game.moves.length / 2), 'move')].filter(Boolean).join(' · ');
}

/** Takes a file or pasted text. If that has several games, they stay listed here for the user to choose among. */
export function OpenDialog({ study, onClose }: DialogProps): JSX.Element {
  const [text, setText] = useState('');
  const [query, setQuery] = useState('');
  const [fault, setFault] = useState('');
  const attempt = async (work: () => void | Promise<void>): Promise<void> => {
    setFault('');
    try {
      await work();
    } catch (error) {
      setFault(sentence(messageOf(error)));
    }
  };
  const choose = (game?: PgnGame): void => {
    study.begin(game ? treeOf(game) : treeOfGame(NEW_GAME));
    onClose();
  };
  const take = (given: string): void => {
    const games = parseGames(given);
    if (games.length === 1) choose(games[0]);
    else study.openedGames.value = games;
    setQuery('');
  };
  const submit = (): boolean => {
    void attempt(() => take(text));
    return false;
  };
  const opened = study.openedGames.value;
  const words = query.toLowerCase().split(/\s+/);
  const found = opened.filter(({ tags }) =>
    words.every((word) => [...tags.values()].some((value) => value.toLowerCase().includes(word)) || word === ''),
  );
  return (
    <Dialog title="Open a game" action="Analyse" fault={fault} onSubmit={submit} onClose={onClose}>
      <div class="start-text">
        <textarea
          aria-label="A FEN, or games in PGN"
          placeholder="Paste a FEN, or games in PGN"
          rows={3}
          required
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <div class="row">
          <FileButton
            accept=".pgn,.fen,.txt,.gz,.zst,.zip"
            onFile={(file) => attempt(async () => take(await study.backend.readText(file)))}
          >
            Open a file
          </FileButton>
          <Button icon="plus" onClick={() => choose()}>
            Empty game
          </Button>
        </div>
      </div>
      {opened.length > 0 && (
        <div class="saved-list">
          <input
            type="search"
            aria-label="Search the games"
            placeholder={`Search ${counted(opened.length, 'game')}`}
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
          {found.slice(0, MAX_GAMES_LISTED).map((game, at) => (
            <SavedRow
              key={at}
              title={titleOf(game)}
              detail={detailOf(game)}
              isCurrent={false}
              onOpen={() => attempt(() => choose(game))}
            />
          ))}
          {found.length > MAX_GAMES_LISTED && (
            <p class="help">Search to find the other {counted(found.length - MAX_GAMES_LISTED, 'game')}.</p>
          )}
        </div>
      )}
    </Dialog>
  );
}

export function SavedDialog({ study, onClose }: DialogProps): JSX.Element {
  const [saved, setSaved] = useState<SavedAnalysis[] | undefined>(undefined);
  const load = (): Promise<void> => analyses.all().then((all) => setSaved(newestFirst(all)));
  useEffect(() => void load(), []);
  return (
    <Dialog title="Saved analyses" onClose={onClose}>
      <div class="saved-list">
        {saved?.length === 0 && <p class="help">Each game that you open or change is kept here.</p>}
        {saved?.map(({ id, title, reviews, playedAt }) => (
          <SavedRow
            key={id}
            title={title}
            detail={[reviews.length > 0 && 'Reviewed', DATE.format(playedAt)].filter(Boolean).join(' · ')}
            isCurrent={id === study.id}
            onOpen={() => study.resume(id).catch(showError).then(onClose)}
            onDelete={() => analyses.delete(id).then(load)}
          />
        ))}
      </div>
    </Dialog>
  );
}

export function MoveDialog({ study, onClose }: DialogProps): JSX.Element {
  const node = study.node.value;
  const [words, setText] = useState(wordsIn(node.comments));
  const save = (): boolean => {
    if (words !== wordsIn(node.comments)) study.edit(() => setWords(node, words));
    return true;
  };
  const closingWith = (change: () => void) => (): void => {
    save();
    change();
    onClose();
  };
  const isMain = node.path.every((step) => step.parent?.children[0] === step);
  return (
    <Dialog title={node.parent ? `Edit ${node.san}` : 'Edit the start'} action="Save" onSubmit={save} onClose={onClose}>
      <textarea
        aria-label="Comment"
        placeholder="Comment"
        rows={4}
        maxLength={10_000}
        value={words}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="row">
        <Button disabled={isMain || !node.isLegalLine} onClick={closingWith(() => study.makeMainLine())}>
          Make main line
        </Button>
        <Button icon="delete" disabled={!node.parent} onClick={closingWith(() => study.deleteFromHere())}>
          Delete from here
        </Button>
      </div>
    </Dialog>
  );
}
