import { Fragment, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { MARKS } from '../../../arena/review/wording.ts';
import type { MoveNode } from '../../../core/chess/move-tree.ts';
import { NAGS_OF_SIGNS } from '../../../core/chess/pgn-tree.ts';
import { spoken } from '../board/notation.ts';
import { wordsIn } from './comments.ts';
import type { Study } from './study.ts';

const SIGNS = new Map([...NAGS_OF_SIGNS].reverse().map(([sign, nag]) => [nag, sign]));
const SIBLING_STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

function Comment({ comments }: { comments: readonly string[] }): JSX.Element | null {
  const words = wordsIn(comments);
  return words ? <span class="comment">{words}</span> : null;
}

/** Shows the moves as a book does: the main line runs on, and each variation is set in below the move that it replaces. */
export function MoveTree({ study }: { study: Study }): JSX.Element {
  const box = useRef<HTMLElement>(null);
  const { root } = study.tree.value;
  const [current, reviews] = [study.node.value, study.review.byNode.value];
  useLayoutEffect(() => {
    // scrollIntoView would also scroll a phone's page away from the board, so only the list is scrolled.
    const list = box.current as HTMLElement;
    const shown = list.querySelector<HTMLElement>('[aria-current]');
    list.scrollTop = shown ? shown.offsetTop - (list.clientHeight - shown.offsetHeight) / 2 : 0;
    if (list.contains(document.activeElement)) shown?.focus({ preventScroll: true });
    const siblings = current.parent?.children ?? [];
    const onKey = (event: KeyboardEvent): void => {
      const isTaken = event.defaultPrevented || (event.target as Element).closest('input, textarea, dialog');
      if (isTaken || siblings.length < 2 || !(event.key in SIBLING_STEPS)) return;
      study.goTo(siblings[siblings.indexOf(current) + SIBLING_STEPS[event.key]]);
      event.preventDefault();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [current]);

  const move = (node: MoveNode, isFirst: boolean): JSX.Element => {
    const mark = reviews.get(node)?.mark;
    const nags = new Set([...node.nags, ...(mark ? [MARKS[mark].nag] : [])]);
    const [number, isWhite] = [(node.ply + 1) >> 1, node.ply % 2 === 1];
    const isBroken =
      isFirst || (node.parent?.parent?.children.length ?? 0) > 1 || wordsIn(node.parent?.comments ?? []) !== '';
    return (
      <>
        <Comment comments={node.intro} />
        <button
          type="button"
          class={mark}
          disabled={!node.fen}
          tabIndex={node === (current.parent ? current : root.children[0]) ? 0 : -1}
          aria-current={node === current ? 'step' : undefined}
          aria-description={[spoken(node.san), mark].filter(Boolean).join(', ')}
          onClick={() => study.goTo(node)}
        >
          {(isWhite || isBroken) && <small>{number + (isWhite ? '.' : '…')}</small>}
          {node.san + [...nags].map((nag) => SIGNS.get(nag) ?? '').join('')}
        </button>
        <Comment comments={node.comments} />
      </>
    );
  };
  const line = (first: MoveNode): JSX.Element[] =>
    [first, ...first.continuation].map((node, at) => {
      const [main, ...variations] = node.parent?.children ?? [];
      return (
        <Fragment key={at}>
          {move(node, at === 0)}
          {node === main && variations.map((variation, index) => <div key={index}>{line(variation)}</div>)}
        </Fragment>
      );
    });
  return (
    <section ref={box} class="tree" aria-label="Moves">
      <Comment comments={root.comments} />
      {root.children.length > 0 ? (
        line(root.children[0])
      ) : (
        <p class="help">Make a move, open a game, or set up a position.</p>
      )}
    </section>
  );
}
