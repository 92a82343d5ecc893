# shellcheck shell=bash
# Completion for weft and weft-cli. Commands and options are read from --help, so that they are
# listed in one place only.

# _weft_offer WORDS: those of WORDS that start with what has been typed.
_weft_offer() {
  mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# _weft_help PROGRAM [COMMAND]
_weft_help() {
  LC_ALL=C "${1/#\~\//$HOME/}" "${@:2}" --help 2>/dev/null
}

# _weft_offer_options PROGRAM [COMMAND]
_weft_offer_options() {
  _weft_offer "$(_weft_help "$@" | sed -nE 's/^  (-., )?(--[a-z0-9-]+=?).*/\2/p')"
  if [[ ${COMPREPLY[0]-} == *= ]]; then
    compopt -o nospace
  fi
}

_weft() {
  local cur prev words cword
  _init_completion || return

  if [[ $cur == -* ]]; then
    _weft_offer_options "$1"
  else
    _filedir
  fi
}

_weft_cli() {
  # shellcheck disable=SC2034  # _init_completion sets them all
  local cur prev words cword split was_split
  _init_completion -s || return

  if ((cword == 1)); then
    if [[ $cur == -* ]]; then
      _weft_offer '--help --version'
    else
      _weft_offer "$(_weft_help "$1" | sed -nE '/^Commands:/,/^$/ s/^  ([a-z-]+).*/\1/p')"
    fi
    return
  fi

  case $prev,$cur in
    --format,*) _weft_offer 'text csv json' ;;
    --as,*)
      if [[ ${words[1]} == export ]]; then
        _weft_offer 'chrome-json perfetto ftrace ffrt-recovered'
      elif [[ ${words[1]} == report ]]; then
        _weft_offer 'html markdown'
      else
        _weft_offer 'png svg pdf'
      fi
      ;;
    --symbols,*) _filedir -d ;;
    --fail-on,*) _weft_offer 'info warning critical' ;;
    *,-*) _weft_offer_options "$1" "${words[1]}" ;;
    *) _filedir ;;
  esac
}

complete -F _weft weft
complete -F _weft_cli weft-cli
