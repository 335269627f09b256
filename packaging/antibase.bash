# shellcheck shell=bash
# Completion of antibase for bash, and for zsh after `autoload bashcompinit && bashcompinit`.

_antibase() {
  local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} word command='' choices
  local commands='generate copy export remove probe prove proofs analyse book stats dump find verify perft boards layout match play train serve jungle'
  local shared='--rules --board --dir --threads --json --help'
  local building='--metrics --memory --scratch --instructions --partial --spawn-limit --yes'
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ -z $command && " $commands " == *" $word "* ]]; then command=$word; fi
  done

  case $command in
    '') choices="$commands $shared --version" ;;
    generate) choices="$shared $building --men --pawnless --fit --rewrite --dry-run --list --trace" ;;
    copy) choices="$shared --to --men --pawnless --metrics --dry-run" ;;
    export) choices="$shared --syzygy --to --men --pawnless --memory --scratch --dry-run" ;;
    remove) choices="$shared --men --pawnless --metrics --with-dependents --dry-run --yes" ;;
    probe) choices="$shared $building --line --generate --search --game --list" ;;
    prove) choices="$shared --time --memory --save --for --hints --game --list" ;;
    proofs) choices="$shared list merge export catalogue --keep --memory --moves --game --list" ;;
    analyse) choices="$shared --player --report --puzzles --time --memory" ;;
    train) choices="$shared --length --draw --only-move --turn --seed --puzzle --time --memory --yes" ;;
    book) choices="$shared --positions --time --memory --save" ;;
    find)
      choices="$shared --men --pawnless --result --turn --dtz --dtw --on --no-capture --only-move --underpromotion"
      choices+=' --zugzwang --longest --records --by --limit --sample --seed --count --pgn'
      ;;
    verify) choices="$shared --deep --proofs --sample --seed --memory" ;;
    perft) choices="$shared --divide" ;;
    layout) choices="$shared --seed --upgrades --destroys --spawns --holes" ;;
    match)
      choices="$shared --engine --each --tc --games --pgn --sprt --adjudicate --charge-second --least-charge"
      choices+=' --openings --endings --random-plies --power-ups --holes --seed'
      ;;
    play) choices="$shared --fen --white --black --tc --strength --script --game --list" ;;
    serve) choices="$shared --host --port --memory --largest-build --allow-origin --public --rate --search --proxy" ;;
    jungle)
      case " ${COMP_WORDS[*]:1:COMP_CWORD-1} " in
        *' generate '*) choices='--pieces --memory' ;;
        *' stats '*) choices='--pieces' ;;
        *' verify '*) choices='--deep --sample --seed --memory' ;;
        *' play '*) choices='startpos --white --black --time' ;;
        *' serve '*) choices='--port' ;;
        *' probe '* | *' dump '*) choices='' ;;
        *) choices='generate probe stats dump verify play serve' ;;
      esac
      choices+=' --dir --threads --json --help'
      ;;
    *) choices=$shared ;;
  esac
  case $before in
    --rules) choices='antichess giveaway suicide losers mit2002 mit2007 mit2007-basic' ;;
    --board) choices=$("${COMP_WORDS[0]}" boards 2>/dev/null | cut -d ' ' -f 1) ;;
    --metrics) choices='wdl wdl,dtz wdl,dtw wdl,dtz,dtw' ;;
    --result) choices='win cursed-win draw blessed-loss loss' ;;
    --turn | --for) choices='white black' ;;
    --by) choices='dtz dtw' ;;
    --instructions) choices='avx512 avx2 portable' ;;
    --white | --black) choices='human engine' ;;
    --pieces) choices='2 3 4 5' ;;
    --host) choices='localhost 0.0.0.0' ;;
    --rate | --proxy | --hints | --moves) choices='' ;;
    --tc) choices='bullet blitz rapid classical inf' ;;
    --dir | --threads | --memory | --men | --seed | --sample | --pgn | --openings | --engine | --game | --allow-origin) choices='' ;;
    --spawn-limit | --scratch | --time | --search | --to | --trace | --dtz | --dtw | --on | --limit) choices='' ;;
  esac
  # With nothing to offer, the shell completes the name of a file.
  if [[ $command == @(play|analyse|train) && $before == "$command" && $typed != -* ]]; then choices=''; fi
  # shellcheck disable=SC2207 # no choice has a space in it
  COMPREPLY=($(compgen -W "$choices" -- "$typed"))
}

complete -o default -F _antibase antibase
