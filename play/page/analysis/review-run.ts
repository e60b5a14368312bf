import { computed, type ReadonlySignal, signal } from '@preact/signals';
import type { Analyst } from '../../../arena/review/analyst.ts';
import { DEFAULT_LIMITS, reviewedLine, reviewStretch, stretchesOf } from '../../../arena/review/stretch.ts';
import type { MoveReview } from '../../../arena/review/types.ts';
import type { MoveNode } from '../../../core/chess/move-tree.ts';
import type { GameTree } from '../../../core/chess/pgn-tree.ts';
import { ratingOf } from '../../../data/formats/pgn-fields.ts';
import type { Adviser } from '../game/adviser.ts';
import { announcement, showError } from '../messages.ts';

/** Reviews the main line of the game on the analysis board, a stretch at a time. */
export class ReviewRun {
  readonly line = computed(() => reviewedLine(this.tree.value.root));
  /** These are the reviews so far, for as long as the main line still has the moves that they are about. */
  readonly moves = computed(() => {
    const end = this.made.value.findIndex(({ move }, at) => move !== this.line.value[at]?.move);
    return end < 0 ? this.made.value : this.made.value.slice(0, end);
  });
  readonly byNode = computed(
    () => new Map<MoveNode, MoveReview>(this.moves.value.map((move, at) => [this.line.value[at], move])),
  );
  readonly isRunning = signal(false);
  private readonly made = signal<MoveReview[]>([]);
  private stopper = new AbortController();

  /** `rating` serves for a game whose tags give none. */
  constructor(
    private readonly tree: ReadonlySignal<GameTree>,
    private readonly rating: ReadonlySignal<number>,
    readonly judge: Adviser,
    private readonly people: Adviser,
    private readonly onProgress: () => void,
  ) {}

  get isComplete(): boolean {
    return this.moves.value.length === this.line.value.length;
  }

  reset(moves: MoveReview[]): void {
    this.stop();
    this.made.value = moves;
  }

  /** Goes on from the moves that have their review. */
  start(): void {
    this.stop();
    const { signal: stopped } = this.stopper;
    this.isRunning.value = true;
    this.run(stopped).catch((error) => {
      if (stopped.aborted) return;
      this.stop();
      showError(error);
    });
  }

  stop(): void {
    this.stopper.abort();
    this.stopper = new AbortController();
    this.isRunning.value = false;
  }

  private async run(stopped: AbortSignal): Promise<void> {
    const [judge, people] = [this.judge, this.people].map(
      (adviser): Analyst =>
        (question) =>
          adviser.ask(question, stopped),
    );
    // The user may change the main line meanwhile, so each stretch is chosen afresh.
    while (!this.isComplete) {
      const [tree, done] = [this.tree.value, this.moves.value];
      const isRated = ['WhiteElo', 'BlackElo'].some((tag) => ratingOf(tree.tags.get(tag)));
      const [stretch] = stretchesOf(tree, isRated ? undefined : this.rating.value).filter(
        ({ game }) => game.moves.length > done.length,
      );
      const moves = await reviewStretch(stretch, { judge, people, limits: DEFAULT_LIMITS });
      stopped.throwIfAborted();
      this.made.value = [...done.slice(0, moves[0].ply - 1), ...moves];
      this.onProgress();
    }
    this.isRunning.value = false;
    announcement.value = 'The review is ready.';
  }
}
