# lichess-bot's config for Rookery's human engine. See docs/lichess-bot.md.

token: "" # Leave empty, and set LICHESS_BOT_TOKEN in the environment.
url: "https://lichess.org/"

engine:
  dir: "./engines/"
  name: "rookery-human"
  protocol: "uci"
  ponder: false # Its search is a fixed number of nodes.
  uci_options:
    UCI_Elo: 1500 # From 600 to 2600, on Lichess's scale.
    HumanPace: true # It takes as long over a move as a person would.
    MatchOpponent: false # With true, it plays at each opponent's own rating.
    Move Overhead: 100 # Milliseconds.
    # OwnBook: true
    # BookFile: "./engines/book.bin" # A Polyglot book.
    # BookDepth: 6 # Moves. A long book would hide its own play.
  draw_or_resign:
    resign_enabled: true
    resign_score: -900 # Centipawns, for six moves in a row. People play on while the opponent may still err.
    resign_moves: 6
    offer_draw_enabled: false # Its shallow score does not show a draw.

move_overhead: 1000 # Milliseconds kept off the engine's clock for the network.

challenge:
  concurrency: 5
  accept_bot: true
  variants: [standard, fromPosition, chess960]
  time_controls: [bullet, blitz, rapid, classical, correspondence] # Lichess bars bots from ultrabullet.
  modes: [casual, rated]

greeting:
  hello: "Hi {opponent}, I'm {me}, a bot that plays, errs and thinks like a person. Good luck!"
  goodbye: "Thanks for the game."
  hello_spectators: "I'm {me}, Rookery's human engine. Type !help for my commands."
  goodbye_spectators: "Thanks for watching."

correspondence:
  move_time: 30 # Seconds.

matchmaking:
  allow_matchmaking: true
  challenge_variant: "standard"
  challenge_mode: "rated"
  challenge_timeout: 15 # Idle minutes before a challenge. This keeps within Lichess's 100 bot games a day.
  challenge_initial_time: [60, 180, 300]
  challenge_increment: [1, 2]
  opponent_rating_difference: 200
  challenge_filter: "fine" # Does not repeat a challenge that a bot has declined.
