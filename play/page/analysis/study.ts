import { batch, computed, signal } from '@preact/signals';
import * as v from 'valibot';
import { annotate } from '../../../arena/review/annotate.ts';
import { PEOPLE_ENGINE, RATINGS } from '../../../arena/review/people.ts';
import { knownTag } from '../../../arena/review/summary.ts';
import type { MoveReview } from '../../../arena/review/types.ts';
import { NEW_GAME, replay } from '../../../core/chess/game.ts';
import type { MoveNode } from '../../../core/chess/move-tree.ts';
import type { PgnGame } from '../../../core/chess/pgn-parser.ts';
import { type GameTree, splitWithSource, treeOf, treeOfGame, writeTree } from '../../../core/chess/pgn-tree.ts';
import type { Backend } from '../backend.ts';
import { spoken } from '../board/notation.ts';
import { Adviser } from '../game/adviser.ts';
import { announcement, dismissUndo, offerUndo, showError } from '../messages.ts';
import { stored } from '../storage.ts';
import { analyses, copyId, type SavedAnalysis } from '../store/analyses.ts';
import { randomId } from '../store/collection.ts';
import { setTabChoice, tabChoice } from '../store/tab-choice.ts';
import { ReviewRun } from './review-run.ts';

type Identity = Pick<SavedAnalysis, 'id' | 'stamp' | 'basedOn'>;

function newIdentity(saved?: SavedAnalysis): Identity {
  return { id: saved?.id ?? randomId(), stamp: { writer: randomId(), revision: 0 }, basedOn: saved?.stamp };
}

function readTree(pgn: string): GameTree {
  return treeOf(splitWithSource(pgn)[0]);
}

export function titleOf(game: Pick<GameTree, 'tags'>): string {
  const players = [knownTag(game, 'White'), knownTag(game, 'Black')].filter(Boolean).join(' – ');
  return players || knownTag(game, 'Event') || 'Analysis';
}

/** The game on the analysis board, and the place in it. Every change is saved. */
export class Study {
  /** The nodes are changed in place, and the tree is then replaced by a copy of itself to say so. */
  readonly tree = signal(treeOfGame(NEW_GAME));
  readonly node = signal(this.tree.value.root);
  readonly game = computed(() => this.node.value.game);
  readonly position = computed(() => replay(this.game.value));
  readonly isFlipped = signal(false);
  readonly rating = stored<number>('people-rating', v.number(), RATINGS.usual);
  /** These are the games of the file or the text that was opened last. */
  readonly openedGames = signal<PgnGame[]>([]);
  readonly people: Adviser;
  readonly review: ReviewRun;
  private identity = newIdentity();

  private constructor(readonly backend: Backend) {
    this.people = new Adviser(backend, PEOPLE_ENGINE, {});
    this.review = new ReviewRun(this.tree, this.rating, new Adviser(backend), this.people, () => this.save());
    analyses.onChange(({ id, stamp }) => {
      // Another tab's version has taken this id, so a reload must find this tab's copy.
      if (id === this.identity.id && stamp.writer !== this.identity.stamp.writer && this.identity.stamp.revision > 0) {
        this.identity = { ...this.identity, id: copyId(this.identity) };
        this.save();
      }
    });
  }

  static async open(backend: Backend): Promise<Study> {
    const study = new Study(backend);
    const id = tabChoice('analysis');
    if (id !== undefined) await study.resume(id).catch(showError);
    return study;
  }

  get id(): string {
    return this.identity.id;
  }

  begin(tree: GameTree): void {
    this.show(tree, tree.root, [], newIdentity());
    this.save();
  }

  async resume(id: string): Promise<void> {
    const saved = await analyses.get(id);
    if (!saved) return;
    const tree = readTree(saved.pgn);
    const node = saved.path.reduce(
      (parent, at) => (parent.children[at]?.fen ? parent.children[at] : parent),
      tree.root,
    );
    this.show(tree, node, saved.reviews, newIdentity(saved));
    setTabChoice('analysis', id);
  }

  /** A node whose move is illegal has no position, and cannot be shown. */
  goTo(node: MoveNode | undefined): void {
    if (!node?.fen) return;
    this.node.value = node;
    announcement.value = node.parent ? `Move ${(node.ply + 1) >> 1}: ${spoken(node.san)}.` : 'The start.';
  }

  /** Adds a line after `from`, unless the tree has it, and shows its first move. */
  play(moves: readonly string[], from = this.node.value): void {
    this.edit(() => {
      from.follow(moves);
      this.goTo(from.follow(moves.slice(0, 1)));
    });
  }

  makeMainLine(): void {
    this.edit((node) => {
      for (const step of node.path) step.parent?.children.sort((a, b) => Number(b === step) - Number(a === step));
    });
  }

  deleteFromHere(): void {
    const node = this.node.value;
    const siblings = node.parent?.children ?? [];
    const before = [...siblings];
    this.edit(() => {
      // A line with an illegal move must not become the main line.
      siblings.splice(siblings.indexOf(node), 1);
      if (before[0] === node && !siblings[0]?.isLegalLine) siblings.length = 0;
      this.goTo(node.parent);
    });
    offerUndo(`${node.san} and the moves after it are deleted.`, () =>
      this.edit(() => {
        siblings.splice(0, Infinity, ...before);
        this.goTo(node);
      }),
    );
  }

  edit(change: (node: MoveNode) => void): void {
    batch(() => {
      dismissUndo();
      change(this.node.value);
      this.tree.value = { ...this.tree.value };
    });
    this.save();
  }

  /** The review is written into a copy, so that the user's own tree stays as it is. */
  annotatedPgn(): string {
    const copy = readTree(writeTree(this.tree.value));
    annotate(copy, this.review.moves.value);
    return `${writeTree(copy).trim()}\n`;
  }

  private show(tree: GameTree, node: MoveNode, reviews: MoveReview[], identity: Identity): void {
    this.identity = identity;
    batch(() => {
      dismissUndo();
      this.review.reset(reviews);
      this.tree.value = tree;
      this.node.value = node;
    });
  }

  private save(): void {
    const { stamp } = this.identity;
    this.identity = { ...this.identity, stamp: { ...stamp, revision: stamp.revision + 1 } };
    const tree = this.tree.value;
    const path = this.node.value.path.map((step) => step.parent?.children.indexOf(step) ?? 0);
    const content = { title: titleOf(tree), pgn: writeTree(tree), path, reviews: this.review.moves.value };
    setTabChoice('analysis', this.id);
    void analyses.put({ ...this.identity, playedAt: Date.now(), ...content });
  }
}
