#!/bin/sh
# Stands in for whichever program it is linked as: logs the call, then runs the test's script.
program=${0##*/}
echo "$program $*" >>"$SANDBOX/log"
. "$SANDBOX/script"
