# Draws the suites' tables in docs/accuracy.md as SVG: for each, the errors against the measured cycles.
function number(text) { sub(/−/, "-", text); gsub(/[^0-9.-]/, "", text); return text + 0 }
function x_of(cycles) { return left + (log(cycles) / log(10) - 3.4) / 3.8 * WIDTH }
function y_of(percent) { return top + HEIGHT / 2 - percent / 100 * HEIGHT }
function line(x1, y1, x2, y2, colour) {
    printf "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s'/>\n", x1, y1, x2, y2, colour
}
function label(x, y, anchor, text) { printf "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor, text }
function dot(x, y, style) { printf "<circle cx='%.1f' cy='%.1f' r='3.5' %s/>\n", x, y, style }
function key(x, style, text) { dot(x, 16, style); label(x + 8, 20, "start", text) }

function panel(title) {
    left = 50 + panels % 2 * (WIDTH + 60); top = 60 + int(panels / 2) * (HEIGHT + 56); panels++
    label(left, top - 8, "start", title)
    for (i = split("10k 100k 1M 10M", decades, " "); i > 0; i--) {
        x = x_of(10 ^ (i + 3))
        line(x, top, x, top + HEIGHT, GRID); label(x, top + HEIGHT + 16, "middle", decades[i])
    }
    for (percent = -40; percent <= 40; percent += 20) {
        line(left, y_of(percent), left + WIDTH, y_of(percent), percent ? GRID : AXIS)
        label(left - 6, y_of(percent) + 4, "end", percent "%")
    }
}

BEGIN {
    FS = "|"; WIDTH = 350; HEIGHT = 190; GRID = "#e2e5ea"; AXIS = "#667085"
    TUNED = "fill='#93b4f5'"; ASIDE = "fill='#1e3a8a'"; PEER = "fill='none' stroke='#ea580c' stroke-width='1.5'"
    print "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 820 780' width='820' font-family='sans-serif' font-size='12'>"
    print "<rect width='820' height='780' fill='white'/>"
    label(50, 20, "start", "Error against measured cycles")
    key(440, ASIDE, "warpwatt, set aside"); key(590, TUNED, "warpwatt, tuned"); key(725, PEER, "Accel-Sim")
}
/^### / { panel(substr($0, 5)) }
panels && $5 ~ /%/ { dot(x_of(number($3)), y_of(number($5)), PEER) }
panels && $4 ~ /%/ { dot(x_of(number($3)), y_of(number($4)), $2 ~ /\*\*/ ? ASIDE : TUNED) }
END { print "</svg>" }
