#!/bin/sh
# For the Scripts menu of Nautilus and Caja. The selection comes as URIs, since a list of paths
# would be ambiguous where a name holds a newline. URIs hold no spaces, so splitting them is safe.
set -f
selection=${NAUTILUS_SCRIPT_SELECTED_URIS:-$CAJA_SCRIPT_SELECTED_URIS}
case $0 in
  *"Find Duplicate Images") set -- --dupes ;;
  *"Find Series of Shots") set -- --series ;;
  *"Find Files Not in My Library") set -- --missing ;;
  *) set -- ;;
esac
# shellcheck disable=SC2086
exec "@AKIN_WINDOW@" "$@" -- ${selection:-.}
