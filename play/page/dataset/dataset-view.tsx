import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { makeFen, parseFen, START_FEN } from '../../../core/chess/fen.ts';
import { replay } from '../../../core/chess/game.ts';
import { colorName, KING, makePiece } from '../../../core/chess/pieces.ts';
import type { Output } from '../../dataset-api.ts';
import { Board } from '../board/board.tsx';
import { MoveBox } from '../board/move-box.tsx';
import { sanOf, spoken } from '../board/notation.ts';
import { PieceImage } from '../board/pieces.tsx';
import { announcement, counted, showError } from '../messages.ts';
import { Button, download, FileButton } from '../widgets/buttons.tsx';
import { Counter, Stepper } from '../widgets/stepper.tsx';
import { CorrectionCard, DraftCard, RowCard } from './cards.tsx';
import type { Dataset } from './dataset.ts';
import { Planes, planesOf } from './planes.tsx';

const ENDINGS = '.csv,.tsv,.json,.jsonl,.ndjson,.parquet,.epd,.fen,.pgn,.rkd,.gz,.zst,.zip';

interface ViewProps {
  dataset: Dataset;
}

export function DatasetView({ dataset }: ViewProps): JSX.Element | null {
  const [flipped, setFlipped] = useState(false);
  const [plane, setPlane] = useState<number | undefined>(undefined);
  if (!dataset.isLoaded.value) return null;

  const draft = dataset.draft.value;
  const isDrafting = draft?.isShown || dataset.count.value === 0;
  const row = isDrafting ? undefined : dataset.row;
  const fen = isDrafting ? (draft?.fen ?? START_FEN) : row?.fen;
  const position = parseFen(fen ?? START_FEN);
  const planes = planesOf(position);
  const at = dataset.at.value;
  const steps = { noun: 'position', at, last: dataset.count.value - 1, onStep: (to: number) => dataset.goTo(to) };
  const play = (move: string): void => {
    announcement.value = `${row ? 'Best move' : colorName(position.side)}: ${spoken(sanOf(position, move))}.`;
    if (row) dataset.setBest(move);
    else {
      const next = makeFen(replay({ fen: makeFen(position), moves: [move], chess960: position.chess960 }));
      dataset.draft.value = { fen: next, text: next, isShown: true };
    }
  };
  const onMove = fen ? play : undefined;
  const flaggedCount = dataset.flagged.value.length;
  return (
    <>
      <section class={fen ? 'stage' : 'stage no-position'} aria-label="Position">
        <div class="player">
          <b>{dataset.file.value?.name ?? 'New dataset'}</b>
          <span class="help">
            {counted(dataset.count.value, 'position')}, {counted(dataset.editedRows.value.length, 'edit')}
            {flaggedCount > 0 && `, ${flaggedCount.toLocaleString('en')} flagged`}
          </span>
        </div>
        <Board
          {...{ position, flipped, onMove }}
          arrows={row?.best ? [{ move: row.best, kind: 'best', weight: 0.7 }] : []}
          marked={plane === undefined || !fen ? [] : planes[plane]}
        />
        <div class="player">
          <span class="avatar">
            <PieceImage piece={makePiece(position.side, KING)} />
          </span>
          <b>{fen ? `${colorName(position.side)} to move` : 'No position'}</b>
          <MoveBox position={position} onMove={onMove} />
        </div>
      </section>
      <div class="panel">
        {isDrafting && <DraftCard dataset={dataset} fen={makeFen(position)} />}
        {row?.fen && <RowCard dataset={dataset} row={row} position={position} />}
        {row?.flaw && !row.fen && (
          <CorrectionCard key={`${dataset.file.value?.id} ${at}`} dataset={dataset} flaw={row.flaw} />
        )}
        {fen ? <Planes planes={planes} chosen={plane} onChoose={setPlane} /> : <div class="planes" />}
        <Stepper {...steps} onFlip={() => setFlipped(!flipped)}>
          {steps.last >= 0 && <Counter {...steps} />}
        </Stepper>
        <Actions dataset={dataset} fen={isDrafting ? undefined : makeFen(position)} />
      </div>
    </>
  );
}

/** `fen` is where a new position starts from. It is absent while one is being set up. */
function Actions({ dataset, fen }: ViewProps & { fen?: string }): JSX.Element {
  const [exporting, setExporting] = useState<Output | undefined>(undefined);
  const file = dataset.file.value;
  const draft = dataset.draft.value;
  const editCount = dataset.editedRows.value.length;

  const open = async (picked: File): Promise<void> => {
    const question = `Opening ${picked.name} discards your ${counted(editCount, 'edit')}. Go on?`;
    if (editCount === 0 || confirm(question)) await dataset.open(picked);
  };
  const setUp = (): void => {
    if (fen) dataset.draft.value = { fen, text: fen, ...draft, isShown: true };
  };
  const save = async (output: Output): Promise<void> => {
    const unpacked = file?.name.replace(/\.(gz|zst|zip)$/i, '') ?? 'positions';
    const ending = output === 'parquet' ? 'parquet' : /\.tsv$/i.test(unpacked) ? 'tsv' : 'csv';
    const name = `${unpacked.replace(/\.[a-z]\w*$/i, '')}-${output === 'edits' ? 'edits' : 'all'}.${ending}`;
    setExporting(output);
    await dataset.export(output).then((blob) => download(name, 'application/octet-stream', blob), showError);
    setExporting(undefined);
  };
  const downloadButton = (output: Output, text: string, count: number, label?: string): JSX.Element => (
    <Button
      icon="download"
      label={label}
      primary={output === 'csv'}
      disabled={count === 0 || exporting !== undefined}
      onClick={() => void save(output)}
    >
      {exporting === output ? 'Writing…' : text}
    </Button>
  );
  return (
    <div class="actions">
      <FileButton accept={ENDINGS} onFile={open}>
        Open a dataset
      </FileButton>
      <Button icon="plus" disabled={!fen || file?.canAddRows === false} onClick={setUp}>
        {draft && fen ? 'Resume setup' : 'New position'}
      </Button>
      <div class="wide">
        <Button icon="undo" disabled={!dataset.canUndo.value} onClick={() => dataset.undo()}>
          Undo
        </Button>
        <Button icon="flag" disabled={dataset.flagged.value.length === 0} onClick={() => dataset.goToNextFlagged()}>
          Next flagged
        </Button>
      </div>
      <div class="wide">
        {downloadButton('edits', 'Edits only', editCount)}
        {downloadButton('parquet', 'Parquet', dataset.count.value, 'Download Parquet')}
        {downloadButton('csv', 'CSV', dataset.count.value, 'Download CSV')}
      </div>
    </div>
  );
}
