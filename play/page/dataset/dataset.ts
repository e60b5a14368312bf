import { batch, computed, effect, signal } from '@preact/signals';
import * as v from 'valibot';
import { UserError } from '../../../core/errors.ts';
import { MAX_UPLOAD_MIB, TOO_LARGE } from '../../api.ts';
import {
  DATASET_ROUTES,
  type DatasetRow,
  EDITS,
  type Edits,
  type Output,
  PAGE_ROWS,
  type RowEdit,
} from '../../dataset-api.ts';
import { correctRow } from '../../dataset-rows.ts';
import type { Backend } from '../backend.ts';
import { reportOmissions, showError } from '../messages.ts';
import { isLegal, stored } from '../storage.ts';
import { csvOf, loadFile, loadPage, type StoredFile, storeFile } from './file-store.ts';

/** A position that the user is setting up. `text` is what they have typed, which need not be a FEN yet. */
const DRAFT = v.optional(
  v.pipe(
    v.object({ fen: v.string(), text: v.string(), isShown: v.boolean() }),
    v.check(({ fen }) => isLegal({ fen, moves: [], chess960: false })),
  ),
);
const MAX_UNDO_STEPS = 100;

interface UndoStep {
  before: Edits;
  after: Edits;
  at: number;
}

/** The rows of a file, which stay as they were read, and the user's edits on top of them. */
export class Dataset {
  /** The edits are small, so they are saved in localStorage at each change. */
  private readonly edits = stored<Edits>('dataset', EDITS, { changed: {}, added: [] }, true);
  private readonly place = stored('dataset-place', v.pipe(v.number(), v.integer()), 0);
  private readonly page = signal<{ file: StoredFile; number: number; rows: DatasetRow[] } | undefined>(undefined);
  private readonly history = signal<UndoStep[]>([]);

  readonly file = signal<StoredFile | undefined>(undefined);
  readonly isLoaded = signal(false);
  readonly draft = stored('dataset-draft', DRAFT, undefined);
  readonly count = computed(() => this.fileRowCount + this.edits.value.added.length);
  readonly at = computed(() => Math.max(0, Math.min(this.place.value, this.count.value - 1)));
  readonly editedRows = computed(() => [...Object.values(this.edits.value.changed), ...this.edits.value.added]);
  /** The indices of the rows that still have a flaw. */
  readonly flagged = computed(() => {
    const { changed } = this.edits.value;
    return (this.file.value?.flagged ?? []).filter((index) => !changed[index] || changed[index].isFlagged);
  });
  /** Undo never takes back what another tab has changed since. */
  readonly canUndo = computed(() => this.history.value.at(-1)?.after === this.edits.value);

  constructor(readonly backend: Backend) {
    // Another tab may open another file.
    computed(() => this.edits.value.fileId).subscribe((id) => void this.switchToFile(id).catch(showError));
    const pageNumber = computed(() => Math.floor(this.at.value / PAGE_ROWS));
    effect(() => {
      const [file, number] = [this.file.value, pageNumber.value];
      if (!file) return;
      loadPage(file, number).then((rows) => {
        if (file === this.file.peek() && number === pageNumber.peek()) this.page.value = { file, number, rows };
      }, showError);
    });
  }

  /** The row shown, with its edits. `undefined` in an empty dataset, and while the row's page is loading. */
  get row(): DatasetRow | undefined {
    const { edit, original } = this;
    if (this.isAdded) return edit;
    if (!original || !edit) return original;
    return edit.keepsMove && original.flaw ? correctRow(original.flaw, edit.correction ?? '') : edit;
  }

  /** The same row as the file has it. */
  get original(): DatasetRow | undefined {
    const page = this.page.value;
    return page && page.file === this.file.value ? page.rows[this.at.value - page.number * PAGE_ROWS] : undefined;
  }

  get edit(): RowEdit | undefined {
    const { changed, added } = this.edits.value;
    return this.isAdded ? added[this.addedIndex] : changed[this.at.value];
  }

  get isAdded(): boolean {
    return this.addedIndex >= 0;
  }

  /** A position that is being set up is put aside, and not lost. */
  goTo(index: number): void {
    batch(() => {
      this.place.value = index;
      if (this.draft.value?.isShown) this.draft.value = { ...this.draft.value, isShown: false };
    });
  }

  goToNextFlagged(): void {
    const flagged = this.flagged.value;
    this.goTo(flagged.find((index) => index > this.at.value) ?? flagged[0]);
  }

  setBest(best: string | undefined): void {
    const { original } = this;
    const isAsInFile = original && !original.flaw && best === original.best;
    this.setEdit(isAsInFile ? undefined : { fen: this.row?.fen as string, best, correction: this.edit?.correction });
  }

  /** Replaces the flawed FEN or line of the row shown. `row` is what `correctRow` made of the correction. */
  correct(correction: string, { fen, best, flaw }: DatasetRow): void {
    this.setEdit({ fen: fen as string, best, correction, keepsMove: true, isFlagged: flaw !== undefined });
  }

  /** Gives a row of the file its own cells back, or removes a row that the user added. */
  dropEdit(): void {
    this.setEdit(undefined);
  }

  add(fen: string): void {
    batch(() => {
      this.apply({ ...this.edits.value, added: [...this.edits.value.added, { fen }] });
      this.draft.value = undefined;
      this.goTo(this.count.value - 1);
    });
  }

  undo(): void {
    const step = this.history.value.at(-1) as UndoStep;
    batch(() => {
      this.history.value = this.history.value.slice(0, -1);
      this.edits.value = step.before;
      this.goTo(step.at);
    });
  }

  /** Replaces the rows and drops the edits, but only once the file has been read and stored. */
  async open(picked: File): Promise<void> {
    if (picked.size > MAX_UPLOAD_MIB * 2 ** 20) throw new UserError(TOO_LARGE);
    const rows = await this.backend.postDataset(DATASET_ROUTES.rows, { name: picked.name }, picked);
    await storeFile(picked, rows, (file) => {
      batch(() => {
        this.file.value = file;
        this.edits.value = { fileId: file.id, changed: {}, added: [] };
        this.goTo(0);
      });
      reportOmissions({ items: [], isCut: false, skipped: file.skipped, faults: file.faults }, 'position');
    });
  }

  /** The backend makes the download from the file's own bytes. A dataset without a file needs no backend for CSV. */
  async export(output: Output): Promise<Blob> {
    const file = this.file.value;
    const edits = this.edits.value;
    if (!file && output !== 'parquet') return new Blob([csvOf(this.editedRows.value)]);
    const source = file?.source ?? new Blob([csvOf([])]);
    const name = file ? (file.sourceName ?? file.name) : 'positions.csv';
    const query = { name, fileBytes: String(source.size), output };
    const body = new Blob([source, JSON.stringify(edits)]);
    return (await this.backend.postDataset(DATASET_ROUTES.download, query, body)).blob();
  }

  private get fileRowCount(): number {
    return this.file.value?.rowCount ?? 0;
  }

  private get addedIndex(): number {
    return this.at.value - this.fileRowCount;
  }

  private setEdit(edit: RowEdit | undefined): void {
    const edits = this.edits.value;
    const { [this.at.value]: _, ...others } = edits.changed;
    if (this.isAdded)
      this.apply({ ...edits, added: edits.added.toSpliced(this.addedIndex, 1, ...(edit ? [edit] : [])) });
    else this.apply({ ...edits, changed: edit ? { ...others, [this.at.value]: edit } : others });
  }

  private apply(after: Edits): void {
    const step = { before: this.edits.value, after, at: this.at.value };
    batch(() => {
      this.history.value = [...this.history.value, step].slice(-MAX_UNDO_STEPS);
      this.edits.value = after;
    });
  }

  private async switchToFile(id: string | undefined): Promise<void> {
    if (id !== this.file.peek()?.id) {
      this.isLoaded.value = false;
      const file = id === undefined ? undefined : await loadFile(id);
      if (id !== this.edits.value.fileId) return;
      this.file.value = file;
      // If the browser has dropped the file, the rows that the user changed in it live on as added ones.
      if (!file && id !== undefined) {
        this.edits.value = { changed: {}, added: this.editedRows.value.map(({ fen, best }) => ({ fen, best })) };
      }
    }
    this.isLoaded.value = true;
  }
}
