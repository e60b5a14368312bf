import { useRef } from 'preact/hooks';

/** A finger must move this many pixels sideways before it drags through the game, so that a scroll never does. */
const DRAG_THRESHOLD_PX = 16;

type Handlers = Record<
  'onPointerDown' | 'onPointerMove' | 'onPointerUp' | 'onPointerCancel',
  (event: PointerEvent) => void
>;

/** Gives a graph the handlers by which a click, a tap or a drag picks a place on it, from 0 at the left to 1. */
export function useScrubbing(onScrub: (share: number) => void): Handlers {
  const pressed = useRef<{ x: number; y: number; isDragging: boolean } | undefined>(undefined);
  const browse = ({ clientX, currentTarget }: PointerEvent): void => {
    const box = (currentTarget as Element).getBoundingClientRect();
    onScrub(Math.max(0, Math.min(1, (clientX - box.left) / box.width)));
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    pressed.current = { x: event.clientX, y: event.clientY, isDragging: event.pointerType === 'mouse' };
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    if (pressed.current.isDragging) browse(event);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const start = pressed.current;
    if (!start) return;
    const sideways = Math.abs(event.clientX - start.x);
    start.isDragging ||= sideways > Math.max(DRAG_THRESHOLD_PX, 2 * Math.abs(event.clientY - start.y));
    if (start.isDragging) browse(event);
  };
  // When a touch becomes a scroll, the browser sends pointercancel in place of pointerup.
  const onPointerEnd = (event: PointerEvent): void => {
    if (pressed.current && event.type === 'pointerup') browse(event);
    pressed.current = undefined;
  };
  return { onPointerDown, onPointerMove, onPointerUp: onPointerEnd, onPointerCancel: onPointerEnd };
}
