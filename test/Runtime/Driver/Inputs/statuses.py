"""Checks that ptx-exec ends as its program does, and passes signals on."""

import signal
import subprocess


def run(*words):
    return subprocess.run(["ptx-exec", *words]).returncode


assert run("sh", "-c", "exit 37") == 37
assert run("sh", "-c", "kill -USR1 $$") == -signal.SIGUSR1
assert run("./no such program") == 127


def stop(script, number):
    process = subprocess.Popen(["ptx-exec", "sh", "-c", script], stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"ready\n"
    process.send_signal(number)
    # The pipe stays open for as long as the program lives.
    assert process.stdout.read() == b""
    return process.wait()


assert stop("trap 'exit 5' TERM; echo ready; while :; do sleep 0.05; done", signal.SIGTERM) == 5
# Under nohup, the program would inherit that this signal is ignored.
signal.signal(signal.SIGHUP, signal.SIG_DFL)
assert stop("echo ready; exec sleep 1000", signal.SIGHUP) == -signal.SIGHUP
