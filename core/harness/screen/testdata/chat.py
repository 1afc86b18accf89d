"""A full-screen chat that asks for bracketed paste and describes each message that it gets."""
import curses
import os
import re


def main(screen):
    os.write(1, b"\x1b[?2004h")
    curses.raw()
    curses.nonl()
    screen.keypad(False)
    log, typed = [], ""
    while True:
        rows, _ = screen.getmaxyx()
        screen.erase()
        screen.addstr(0, 0, "Chat", curses.A_REVERSE)
        for row, line in enumerate(log[-4:]):
            screen.addstr(2 + row, 0, line)
        message = re.sub(r"\x1b\[20[01]~", "", typed)
        screen.addstr(rows - 1, 0, "> " + ascii(message)[1:-1][:40])
        screen.refresh()
        key = screen.get_wch()
        if key == "\r" and typed.count("\x1b[200~") == typed.count("\x1b[201~"):
            log += ["> " + line for line in message.split("\r")] + ["got " + ascii(message)]
            typed = ""
        elif isinstance(key, str):
            typed += key


curses.wrapper(main)
