import { batch, computed, signal } from '@preact/signals';
import { NEW_GAME, replay } from '../../../core/chess/game.ts';
import { BLACK, type Color } from '../../../core/chess/pieces.ts';
import type { Puzzle } from '../../api.ts';
import { MAX_MATE_MOVES } from '../../mate-search.ts';
import { isUnforcedMate, lineAfter, mateLength, withShortestMate } from '../../puzzles.ts';
import type { Backend } from '../backend.ts';
import { GameController, REPLY_PACE_MS } from '../game/game-controller.ts';
import { withOneStrength } from '../game/levels.ts';
import { ENGINE_PLAYER, type EnginePlayer, gameOf, newRecord } from '../game/record.ts';
import { announcement, reportOmissions } from '../messages.ts';
import { stored } from '../storage.ts';
import { PuzzleLibrary } from './puzzle-library.ts';

/** In `missed`, the user plays on against an engine. In `shown`, the solution that the user asked for is played. */
type Phase = 'solving' | 'solved' | 'missed' | 'shown';

function taskOf(puzzle: Puzzle): string {
  const moves = mateLength(puzzle.game, puzzle.solution);
  if (moves === undefined) return 'Find the best move.';
  if (!isUnforcedMate(puzzle)) return `Mate in ${moves}.`;
  return `Find the mate in ${moves} that was played. A better defence would have avoided it.`;
}

/** The user's attempt at one puzzle of the open set. */
export class PuzzleRun {
  readonly controller: GameController;
  readonly library = new PuzzleLibrary();
  /** The puzzle as its set holds it. `puzzle` and `task` search for mates, once for each change of this signal. */
  private readonly given = signal<Puzzle | undefined>(undefined);
  readonly puzzle = computed(() => this.given.value && withShortestMate(this.given.value, MAX_MATE_MOVES));
  readonly task = computed(() => (this.puzzle.value ? taskOf(this.puzzle.value) : ''));
  readonly phase = signal<Phase>('solving');
  /** The moves of the solution that are still to be played. */
  readonly expected = signal<string[]>([]);
  readonly showsHint = signal(false);
  readonly opponent;

  private nextMove?: number;

  constructor(readonly backend: Backend) {
    this.controller = new GameController(backend, signal(newRecord(NEW_GAME, [null, null])));
    this.opponent = stored<EnginePlayer>('puzzle-opponent', ENGINE_PLAYER, {
      engine: backend.engines[0].name,
      options: {},
    });
    this.opponent.value = withOneStrength(backend.engines, this.opponent.value);
  }

  get solver(): Color {
    return replay(this.puzzle.value?.game ?? NEW_GAME).side;
  }

  /** Whether the user saw the solution before solving this puzzle, which therefore cannot count as solved. */
  get isSpoilt(): boolean {
    const { at, solved, revealed } = this.library.progress.value;
    return revealed.includes(at) && !solved.includes(at);
  }

  get userCanMove(): boolean {
    const { controller } = this;
    if (!this.puzzle.value || controller.position.value.side !== this.solver) return false;
    // A solution is played to its end, even past a position in which a game would be drawn.
    if (this.phase.value === 'solving') return !controller.isBrowsing.value;
    return this.phase.value === 'missed' && controller.userCanMove;
  }

  /** Opens the set that was last used, the first time that it is called. */
  async load(): Promise<void> {
    if (!this.puzzle.value) await this.openSet();
  }

  async openSet(id?: string): Promise<void> {
    await this.library.open(id);
    this.show();
  }

  async openFile(file: File): Promise<void> {
    const contents = await this.backend.readPuzzles(file);
    reportOmissions(contents, 'puzzle');
    await this.library.add(file.name, contents.items);
    this.show();
  }

  startOver(): void {
    this.library.startOver();
    this.show();
  }

  /** Sets up a puzzle of the set, by default the current one again. */
  show(at = this.library.progress.value.at): void {
    clearTimeout(this.nextMove);
    batch(() => {
      if (at !== this.library.progress.value.at) this.library.goTo(at);
      this.given.value = this.library.puzzles.value[at];
      const puzzle = this.puzzle.value as Puzzle;
      this.phase.value = 'solving';
      this.expected.value = puzzle.solution;
      this.showsHint.value = false;
      this.controller.start(newRecord(puzzle.game, [null, null]));
      this.controller.isFlipped.value = this.solver === BLACK;
    });
  }

  play(move: string): void {
    const { controller } = this;
    const rest =
      this.phase.value === 'solving' && lineAfter(gameOf(controller.record.value), this.expected.value, move);
    batch(() => {
      this.showsHint.value = false;
      controller.play(move);
      if (rest === false) return;
      if (rest === undefined) this.miss();
      else if (rest.length <= 1) this.solve();
      else this.playOut(rest, 1);
    });
  }

  reveal(): void {
    batch(() => {
      this.show();
      this.phase.value = 'shown';
      this.library.record('missed', 'revealed');
      this.playOut(this.expected.value, this.expected.value.length);
    });
  }

  setOpponent(player: EnginePlayer): void {
    this.opponent.value = player;
    if (this.phase.value === 'missed') this.controller.setPlayer(this.solver ^ 1, player);
  }

  private miss(): void {
    this.phase.value = 'missed';
    this.library.record('missed');
    this.controller.setPlayer(this.solver ^ 1, this.opponent.value);
    announcement.value += ` That is not it. Play on against ${this.opponent.value.engine}.`;
  }

  private solve(): void {
    this.phase.value = 'solved';
    this.library.record('solved');
    announcement.value += this.isSpoilt ? ' That is the solution.' : ' Solved.';
  }

  /** Plays the first `count` moves of the line, one by one. */
  private playOut(line: string[], count: number): void {
    this.expected.value = line;
    if (count === 0) return;
    this.nextMove = window.setTimeout(
      () =>
        batch(() => {
          this.controller.play(line[0]);
          this.playOut(line.slice(1), count - 1);
        }),
      this.phase.value === 'shown' ? 2 * REPLY_PACE_MS : REPLY_PACE_MS,
    );
  }
}
