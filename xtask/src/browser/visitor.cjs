// The browser, and the two addresses of the site: served under a sub-path, and on the disk.
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @type {string[]} */
exports.SITES = [process.env.SITE_URL ?? "", `${pathToFileURL(process.env.SITE_FOLDER ?? "")}/`];

/** @type {() => Promise<import("playwright-core").Browser>} */
exports.launch = () => chromium.launch({ executablePath: process.env.CHROMIUM });
