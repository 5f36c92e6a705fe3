// The tests share a process, so that Chromium starts once.
import "./watching.mjs";
import "./playing.mjs";
import "./asking.mjs";
import "./forking.mjs";
import "./listing.mjs";
import "./returning.mjs";
import "./lagging.mjs";
import "./reaching.mjs";
import "./questioning.mjs";
import "./staging.mjs";
import "./drawing.mjs";
