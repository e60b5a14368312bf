export const MARKUP = '<img src=x onerror=alert(1)>';
/** Black's third move allows a mate in one. */
export const SCHOLAR = '1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0';
export const ANNOTATED = `[Event "Club night"]
[White "${MARKUP}"]
[Black "Réti, Richard"]
[BlackElo "1100"]
[Result "1-0"]

{Round one.} 1. e4 {[%clk 0:05:00]} e5 (1... c5 {Sicilian ${MARKUP}} 2. Nf3 (2. c3)) 2. Bc4! Nc6 3. Qh5 {[%eval -0.3]} Nf6 {Oops} 4. Qxf7# 1-0
`;
