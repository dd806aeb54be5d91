// One tab of headless Chromium ($CHROMIUM, by default on PATH), driven as a reader would: by mouse, finger and keys.
// It speaks the DevTools protocol over a pipe, in JSON messages that end with a NUL.
import {spawn} from 'node:child_process';
import {once} from 'node:events';

export async function openBrowser(folder) {
    const chromium = spawn(process.env.CHROMIUM ?? 'chromium', [
        '--headless', '--remote-debugging-pipe', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
        '--disable-background-networking', '--disable-component-update', `--user-data-dir=${folder}/profile`,
        ...process.getuid() === 0 ? ['--no-sandbox'] : []], {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    const [commands, replies] = chromium.stdio.slice(3), errors = [];
    let unread = '', sent = 0, sessionId;

    replies.setEncoding('utf8').on('data', text => {
        const messages = (unread + text).split('\0');
        unread = messages.pop();
        for (const message of messages.map(JSON.parse)) replies.emit(`reply ${message.id ?? message.method}`, message);
    });
    replies.on('reply Runtime.exceptionThrown', ({params}) => errors.push(params.exceptionDetails.exception.description));
    const next = async name => (await once(replies, `reply ${name}`, {signal: AbortSignal.timeout(120000)}))[0];

    async function send(method, params = {}) {
        commands.write(`${JSON.stringify({id: ++sent, sessionId, method, params})}\0`);
        const {result, error} = await next(sent);
        if (error || result.exceptionDetails) throw new Error(error?.message ?? result.exceptionDetails.exception.description);
        return result;
    }

    // The result of a function that runs in the page.
    const evaluate = async (action, ...values) => (await send('Runtime.evaluate',
        {expression: `(${action})(...${JSON.stringify(values)})`, returnByValue: true, awaitPromise: true})).result.value;
    const settle = () => evaluate(async () => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
    const mouse = (type, at) => send('Input.dispatchMouseEvent', {type, ...at, button: type === 'mouseMoved' ? 'none' : 'left', clickCount: 1});

    const browser = {
        send, evaluate, next, settle, errors,
        texts: selector => evaluate(wanted => [...document.querySelectorAll(wanted)].map(element => element.textContent), selector),
        text: async selector => (await browser.texts(selector)).join('\n'),

        async resize(width, mobile = false) {
            await send('Emulation.setDeviceMetricsOverride', {width, height: 900, deviceScaleFactor: 1, mobile});
            await send('Emulation.setTouchEmulationEnabled', {enabled: mobile});
            await settle();
        },
        async open(path) {
            await Promise.all([next('Page.loadEventFired'), send('Page.navigate', {url: `file://${path}`})]);
            await settle();
        },
        // A point at a share of the width of the first element that has the text, which is first scrolled into view.
        async locate(selector, text = '', share = 0.5) {
            const find = (wanted, part, across) => {
                const element = [...document.querySelectorAll(wanted)].find(other => other.textContent.includes(part));
                element.scrollIntoView({block: 'center'});
                const box = element.getBoundingClientRect();
                return {x: box.left + across * box.width, y: box.top + box.height / 2};
            };
            const at = await evaluate(find, selector, text, share);
            await settle();
            return at;
        },
        hover: at => mouse('mouseMoved', at),
        async drag(from, to) {
            for (const [type, at] of [['mouseMoved', from], ['mousePressed', from], ['mouseMoved', to], ['mouseReleased', to]]) await mouse(type, at);
        },
        async click(selector, text) {
            const at = await browser.locate(selector, text);
            await browser.drag(at, at);
        },
        // A finger that touches the first point, and moves through the others.
        async touch(...path) {
            for (const [i, at] of path.entries()) await send('Input.dispatchTouchEvent', {type: i ? 'touchMove' : 'touchStart', touchPoints: [at]});
            await send('Input.dispatchTouchEvent', {type: 'touchEnd', touchPoints: []});
            await settle();
        },
        async type(selector, text) {
            await evaluate(wanted => document.querySelector(wanted).select(), selector);
            await send('Input.insertText', {text});
        },
        select: (selector, label) => evaluate((wanted, part) => {
            const list = document.querySelector(wanted);
            list.selectedIndex = [...list.options].findIndex(option => option.text.includes(part));
            list.dispatchEvent(new Event('change'));
        }, selector, label),
        async close() {
            sessionId = undefined;
            await Promise.all([once(chromium, 'exit'), send('Browser.close')]);
        },
    };

    const {targetId} = await send('Target.createTarget', {url: 'about:blank'});
    await send('Browser.setDownloadBehavior', {behavior: 'allow', downloadPath: folder, eventsEnabled: true});
    ({sessionId} = await send('Target.attachToTarget', {targetId, flatten: true}));
    await send('Page.enable');
    await send('Runtime.enable');
    return browser;
}
