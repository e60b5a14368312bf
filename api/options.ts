// Written by `npm run docs` from the options' declarations. Edit those.

export interface SharedOptions {
  /** Plays from `BookFile` while the position is in it. The default is false. */
  OwnBook?: boolean;
  /** An opening book in the Polyglot format, a .bin file. */
  BookFile?: string | URL;
  /** Draws a book move in proportion to its weight, or plays the heaviest. The default is weighted. */
  BookChoice?: 'weighted' | 'best';
  /** The number of the last move, by either side, that may come from the book. From 0 to 1000. The default is 100. */
  BookDepth?: number;
  /** Number of best lines to report. From 1 to 256. The default is 1. */
  MultiPV?: number;
  /** Lets a GUI ask the engine to think on the opponent's time. The default is false. */
  Ponder?: boolean;
  /** Milliseconds kept back for delays between the engine and the clock. From 0 to 10000. The default is 25. */
  'Move Overhead'?: number;
  /** Plays Chess960, and writes castling as the king taking its own rook. The default is false. */
  UCI_Chess960?: boolean;
  /** Adds win, draw and loss chances, in thousandths, to each score. The default is false. */
  UCI_ShowWDL?: boolean;
}

export interface MlpOptions extends SharedOptions {
  /** What values a position: the network, material alone, or material and 0.1 pawn for each extra legal move. The default is mlp. */
  Evaluator?: 'mlp' | 'material' | 'mobility';
  /** An ONNX file from `rookery train mlp` or `rookery model import`, in place of the shipped network. */
  Model?: string | URL;
  /** An ES module whose evaluator takes the place of Evaluator and Model. It runs as a program of yours. */
  Plugin?: string | URL;
  /** Most plies of captures searched beyond the nominal depth. From 0 to 64. The default is 32. */
  QuiescenceDepth?: number;
  /** Size of the hash table, in MiB. From 1 to 2048. The default is 16. */
  Hash?: number;
  /** Number of threads to think on. From 1 to 1024. The default is 1. */
  Threads?: number;
  /** Plays at the level of `UCI_Elo`, on one thread. The default is false. */
  UCI_LimitStrength?: boolean;
  /** The level, on the scale of Stockfish 15.1's own `UCI_Elo`. The highest is full strength. From 1400 to 2600. The default is 1500. */
  UCI_Elo?: number;
  /** Makes a limited level repeat its mistakes. With 0 each game gets new ones. From 0 to 2147483647. The default is 0. */
  Seed?: number;
  /** Folders of Syzygy endgame tables, separated by `;` or `:`. */
  SyzygyPath?: string | URL;
  /** The alpha-beta search reads the largest tables only with this many plies left. Raise it for a slow disk. From 1 to 100. The default is 1. */
  SyzygyProbeDepth?: number;
  /** Uses the tables only in positions with at most this many men, kings included. From 0 to 7. The default is 7. */
  SyzygyProbeLimit?: number;
  /** Counts a win of the tables as a draw if it takes too long for the fifty-move rule. The default is true. */
  Syzygy50MoveRule?: boolean;
}

export interface PolicyOptions extends SharedOptions {
  /** Imitates a player rated `UCI_Elo`, and does not play its best. The default is false. */
  UCI_LimitStrength?: boolean;
  /** The Lichess rating to imitate. From 800 to 2400. The default is 1500. */
  UCI_Elo?: number;
  /** Imitates the rating in `UCI_Opponent`, when that has one. The default is false. */
  MatchOpponent?: boolean;
  /** Set by the client: title, rating, `human` or `computer`, and name, such as `none 1450 human Ann`. */
  UCI_Opponent?: string;
  /** 0 always plays the likeliest move, 1 plays each as often as the network expects it, and more is wilder. `auto` draws from a shortlist, or as the level requires. For a network of Lc0 it is 0. The default is auto. */
  Temperature?: string | number;
  /** Makes the same game get the same move. With 0 every draw is fresh. From 0 to 2147483647. The default is 0. */
  Seed?: number;
  /** An ONNX file with a policy, or a network in the format of Lc0 such as Maia, in place of the shipped network. */
  Model?: string | URL;
  /** The layout of the model's input, if its metadata names none. The default is auto. */
  Encoding?: 'auto' | 'planes-12' | 'planes-18' | 'planes-77' | 'features-782' | 'planes-112';
  /** Whose value the model gives, or that it sees every mover as White, if its metadata does not say. The default is auto. */
  View?: 'auto' | 'mirrored' | 'mover' | 'white';
  /** An ES module that fills the model's input, in place of Encoding. It runs as a program of yours. */
  Encoder?: string | URL;
  /** Where the network runs. One that fails gives way to the CPU. The default is auto. */
  Device?: 'auto' | 'cpu' | 'cuda' | 'tensorrt' | 'dml' | 'coreml' | 'webgpu';
  /** Number of threads to think on. From 1 to 1024. The default is 1. */
  Threads?: number;
  /** This is accepted, and has no effect. */
  Hash?: number;
  /** This is accepted, and has no effect. */
  SyzygyPath?: string | URL;
}

export interface ConvnetOptions extends SharedOptions {
  /** Minimax with alpha-beta pruning, or Monte Carlo tree search, which wants a network with a policy. The default is minimax. */
  Search?: 'minimax' | 'mcts';
  /** What values a position: the network, material and 0.1 pawn for each extra legal move, or material alone. The default is convnet. */
  Evaluator?: 'convnet' | 'mobility' | 'material';
  /** An ONNX file, from `rookery train convnet` or of your own making, or a network in the format of Lc0, in place of the shipped network. */
  Model?: string | URL;
  /** The layout of the model's input, if its metadata names none. The default is auto. */
  Encoding?: 'auto' | 'planes-12' | 'planes-18' | 'planes-77' | 'features-782' | 'planes-112';
  /** Whose value the model gives, or that it sees every mover as White, if its metadata does not say. The default is auto. */
  View?: 'auto' | 'mirrored' | 'mover' | 'white';
  /** An ES module that fills the model's input, in place of Encoding. It runs as a program of yours. */
  Encoder?: string | URL;
  /** An ES module whose evaluator takes the place of Evaluator and Model. It runs as a program of yours. */
  Plugin?: string | URL;
  /** How many of the most promising moves minimax tries in each position below the root; 0 for all. From 0 to 256. The default is 12. */
  Beam?: number;
  /** How much MCTS trusts the policy's moves over the values that it has seen. More searches wider. The default is 1. */
  CPuct?: string | number;
  /** First play urgency: MCTS takes a move that it has not tried to be up to this much worse than its position. The default is 0.3. */
  FpuReduction?: string | number;
  /** Positions to evaluate at once. A GPU wants hundreds. From 1 to 4096. The default is 16. */
  BatchSize?: number;
  /** Where the network runs. One that fails gives way to the CPU. The default is auto. */
  Device?: 'auto' | 'cpu' | 'cuda' | 'tensorrt' | 'dml' | 'coreml' | 'webgpu';
  /** Number of threads to think on. From 1 to 1024. The default is 1. */
  Threads?: number;
  /** Memory for the search tree and the cache of evaluations, in MiB, roughly. From 1 to 2048. The default is 128. */
  Hash?: number;
  /** Folders of Syzygy endgame tables, separated by `;` or `:`. */
  SyzygyPath?: string | URL;
  /** The alpha-beta search reads the largest tables only with this many plies left. Raise it for a slow disk. From 1 to 100. The default is 1. */
  SyzygyProbeDepth?: number;
  /** Uses the tables only in positions with at most this many men, kings included. From 0 to 7. The default is 7. */
  SyzygyProbeLimit?: number;
  /** Counts a win of the tables as a draw if it takes too long for the fifty-move rule. The default is true. */
  Syzygy50MoveRule?: boolean;
}

export interface PotatoOptions extends SharedOptions {
  /** Most proposals for one move. With 1, the first is always played. From 1 to 20. The default is 5. */
  MaxAttempts?: number;
  /** Seconds on the game clock under which the policy engine proposes in place of the language model. From 0 to 600. The default is 15. */
  PanicModeThreshold?: number;
  /** Proposes random moves, which are judged as usual. The default is false. */
  NoLLM?: boolean;
  /** Who proposes moves: the language model, or the policy engine. The default is llm. */
  Proposer?: 'llm' | 'policy';
  /** The language model's sampling temperature at its first attempt. Each retry is warmer. The default is 0.4. */
  Temperature?: string | number;
  /** Makes the same game get the same move. With 0 every draw is fresh. From 0 to 2147483647. The default is 0. */
  Seed?: number;
  /** A GGUF file, or the hf:USER/REPO that `rookery model pull` fetched, in place of the shipped model. */
  Model?: string | URL;
  /** Where a GGUF model runs. `auto` takes a GPU if there is one, except for the shipped model. The default is auto. */
  Device?: 'auto' | 'cpu' | 'cuda' | 'vulkan' | 'metal';
  /** `full`, `compact` or a file. If empty, the model's own, and otherwise `full`. */
  PromptTemplate?: string | URL;
  /** The rating that the prompt gives both players. The published model expects 1600. From 100 to 3500. The default is 1600. */
  PromptRating?: number;
  /** The URL of an Ollama or OpenAI-compatible server, to ask in place of a GGUF file. */
  Endpoint?: string | URL;
  /** The model to ask for at the endpoint. If empty, the first that it lists. */
  EndpointModel?: string | URL;
  /** Most seconds to wait for one answer from the endpoint, if the clock allows that long. From 1 to 3600. The default is 30. */
  EndpointTimeout?: number;
  /** The judge. If empty, Stockfish is looked for; with none there, or with `none`, the mlp engine judges. */
  StockfishPath?: string | URL;
  /** Plies that the judge searches. From 1 to 20. The default is 8. */
  JudgeDepth?: number;
  /** A table from `rookery errors --table`, in place of the shipped one. */
  ErrorTable?: string | URL;
  /** Number of threads to think on. From 1 to 1024. The default is 1. */
  Threads?: number;
  /** This is accepted, and has no effect. */
  Hash?: number;
  /** This is accepted, and has no effect. */
  SyzygyPath?: string | URL;
}

export interface HumanOptions extends SharedOptions {
  /** The Lichess rating to play like. From 600 to 2600. The default is 1500. */
  UCI_Elo?: number;
  /** This is accepted, and has no effect. */
  UCI_LimitStrength?: boolean;
  /** Waits before each move for as long as a person would think. The default is false. */
  HumanPace?: boolean;
  /** Imitates the rating in `UCI_Opponent`, when that has one. The default is false. */
  MatchOpponent?: boolean;
  /** Set by the client: title, rating, `human` or `computer`, and name, such as `none 1450 human Ann`. */
  UCI_Opponent?: string;
  /** Makes the same game get the same move. With 0 every draw is fresh. From 0 to 2147483647. The default is 0. */
  Seed?: number;
  /** Any network that `policy` plays, such as one tuned to a player's style, in place of the shipped one. */
  Model?: string | URL;
  /** Where the network runs. One that fails gives way to the CPU. The default is auto. */
  Device?: 'auto' | 'cpu' | 'cuda' | 'tensorrt' | 'dml' | 'coreml' | 'webgpu';
  /** This is accepted, and has no effect. */
  Hash?: number;
  /** This is accepted, and has no effect. */
  Threads?: number;
  /** This is accepted, and has no effect. */
  SyzygyPath?: string | URL;
}

export interface EngineOptions {
  mlp: MlpOptions;
  policy: PolicyOptions;
  convnet: ConvnetOptions;
  potato: PotatoOptions;
  human: HumanOptions;
}
