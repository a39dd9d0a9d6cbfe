#!/bin/sh
# Draws the icons again. It needs rsvg-convert, ImageMagick and the DejaVu fonts.
set -eu
cd "$(dirname "$0")"

tile() {
    printf '<rect y="%s" width="64" height="64" rx="14" fill="%s"/>' "$1" "$2"
}
mark() {
    tile 0 '#0f1012'
    for place in 'x="14" y="14"' 'x="35" y="14"' 'x="14" y="35"' 'x="35" y="35"'; do
        printf '<rect %s width="15" height="15" rx="4" fill="none" stroke="#7c8cff" stroke-width="4"/>' "$place"
    done
}
counts() {
    top=64
    for count in 1 2 3 4 5 6 7 8 9 9+; do
        tile "$top" '#f5b544'
        printf '<text x="32" y="%s" text-anchor="middle" font-family="DejaVu Sans" font-weight="bold" font-size="%s" fill="#0f1012">%s</text>' \
            $((top + 52 - 4 * ${#count})) $((58 - 12 * ${#count})) "$count"
        top=$((top + 64))
    done
}
draw() {
    printf '<svg xmlns="http://www.w3.org/2000/svg" viewBox="%s">%s</svg>' "$2" "$3" | rsvg-convert --width "$1"
}

draw 512 '-5 -5 74 74' "$(mark)" >icon.png
convert icon.png -define icon:auto-resize=64,48,32,16 icon.ico
# The tray's: the mark, and under it a square for each count.
draw 64 '0 0 64 704' "$(mark; counts)" >tray.png
