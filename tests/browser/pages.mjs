// Makes the pages of several runs with $WARPWATT, and uses each as a reader would. A word as argument picks tests by name.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {tmpdir} from 'node:os';
import {inflateSync} from 'node:zlib';
import {openBrowser} from './chromium.mjs';

const folder = fs.mkdtempSync(`${tmpdir()}/pages-`), browser = await openBrowser(folder);
const {evaluate, text, texts} = browser;
const warpwatt = (...words) => execFileSync(process.env.WARPWATT, [...words, '--db', `${folder}/runs.db`], {encoding: 'utf8', stdio: 'pipe'});
const query = sql => JSON.parse(warpwatt('query', sql, '--format', 'json'));
const LAST = 'run_id = (SELECT max(run_id) FROM runs)', POWER = '.tracks > svg:nth-of-type(2)';

async function open(...words) {
    warpwatt(...words.length ? words : ['report', 'html'], '-o', `${folder}/page.html`);
    await browser.open(`${folder}/page.html`);
    await expectSound();
}

async function replay(...words) {
    warpwatt('run', ...words);
    await open();
}

async function expectSound() {
    assert.deepEqual(browser.errors.splice(0), []);
    assert.doesNotMatch(await evaluate(() => document.querySelector('main').innerHTML), /NaN|undefined|Infinity|null|false/);
    assert.equal(await evaluate(() => performance.getEntriesByType('resource').length), 0);
    assert.ok(await evaluate(() => document.documentElement.scrollWidth <= visualViewport.width + 1), 'no sideways scrolling');
}

const cardIds = () => evaluate(() => [...document.querySelectorAll('section')].map(card => card.id).join(' '));
const column = async (card, title) => texts(`${card} td:nth-child(${(await texts(`${card} th`)).indexOf(title) + 1})`);
const tooltipText = () => text('#tooltip:not([hidden])');
const zoom = async (from, to) => browser.drag(await browser.locate(POWER, '', from), await browser.locate(POWER, '', to));

async function saved(card, form) {
    await browser.click(`#${card} .save button`, form);
    const path = `${folder}/${card}.${form.toLowerCase()}`;
    for (let tries = 0; tries < 2000 && !(fs.existsSync(path) && fs.statSync(path).size); tries++) await browser.settle();
    return fs.readFileSync(path);
}

// A trace of the sample's second kernel under other names.
function renamed(...names) {
    const trace = fs.mkdtempSync(`${folder}/trace-`), kernel = execFileSync('zstd', ['-dc', 'traces/reduction/kernel-2.traceg.zst']);
    names.forEach((name, i) => fs.writeFileSync(`${trace}/kernel-${i}.traceg`, String(kernel).replace(/^-kernel name = .*/m, `-kernel name = ${name}`)));
    fs.writeFileSync(`${trace}/kernelslist.g`, names.map((_, i) => `kernel-${i}.traceg\n`).join(''));
    return trace;
}

const tests = {
    async 'a run has every card, and its pieces add up'() {
        warpwatt('run', 'traces/sgemm', '--interval-units');
        await open('report', 'html', '--source', 'traces/sgemm/sgemm.cu');
        assert.equal(await cardIds(), 'summary limits timeline energy roofline stalls latency sms channels kernels lines instructions');
        assert.ok(Math.abs(await evaluate(() => sum(POWER_GROUPS, group => view.total[group.key]) / run.energy_j) - 1) < 1e-5);
        await browser.hover(await browser.locate(POWER));
        assert.match(await tooltipText(), /Total.*W/);
        await browser.click('#lines th', 'Energy');
        assert.match((await column('#lines', 'Source'))[0], /^sum \+= a_tile/);
        await browser.select('#sms select', 'Resident');
        assert.equal(await text('#sms h3'), 'Resident warps');
    },

    async 'choosing a kernel or a stretch of time drives every card'() {
        await replay('traces/reduction');
        const ids = ['summary', 'limits', 'timeline', 'energy', 'roofline', 'stalls', 'latency', 'sms', 'kernels', 'instructions'];
        const look = () => texts(ids.map(id => `#${id}`).join()), whole = await look();
        const [{mean}] = query(`SELECT round(1.0 * (load_l1_cycles + load_outbound_cycles + load_l2_cycles + load_dram_queue_cycles +
            load_dram_cycles + load_return_cycles) / load_requests) AS mean FROM kernels WHERE ${LAST} AND kernel_id = 2`);
        for (const narrow of [() => browser.select('#choice select', 'final_sum'), () => zoom(0.8, 0.999)]) {
            await narrow();
            (await look()).forEach((card, i) => assert.notEqual(card, whole[i], ids[i]));
            assert.match(await text('#latency .bars'), new RegExp(`^Loads${mean.toLocaleString('en-US')} cycles`));
            await expectSound();
            await browser.click('#choice button');
            assert.deepEqual(await look(), whole);
        }
    },

    async 'a peak is blamed on its own kernel, among many to a pixel'() {
        await replay('traces/reduction', '--repeat', '600');
        for (let share = 0.1; share < 1; share += 0.043) {
            await browser.hover(await browser.locate(POWER, '', share));
            assert.match(await tooltipText(), /(in |Most power in)partial_sums/);
        }
    },

    async 'charts are saved with their axes and legends, and their rows as CSV'() {
        await browser.send('Emulation.setEmulatedMedia', {features: [{name: 'prefers-color-scheme', value: 'dark'}]});
        await replay(renamed('=SUM(A1)'));
        const picture = String(await saved('timeline', 'SVG'));
        for (const part of [/>Static</, />Power</, /\d W</, /\d \u00b5s</, /<polygon[^>]*fill="rgb\(221, 225, 233\)"/]) assert.match(picture, part);
        assert.doesNotMatch(picture, /var\(|foreignObject/);
        assert.match(String(await saved('stalls', 'SVG')), /<rect[^>]*fill="rgb\(85, 180, 103\)".*>Issued</);
        const png = await saved('energy', 'PNG');
        assert.ok(png.toString('latin1', 1, 4) === 'PNG' && png.readUInt32BE(16) > 1500 && png.length > 20000);
        const rows = String(await saved('timeline', 'CSV')).trim().split('\n');
        assert.equal(rows.length - 1, query(`SELECT count(*) AS n FROM intervals WHERE ${LAST}`)[0].n);
        assert.match(String(await saved('kernels', 'CSV')), /\n1,"'=SUM\(A1\)",/);
    },

    async 'print keeps the bars and colours, and fits the sheet'() {
        await browser.send('Emulation.setEmulatedMedia', {features: [{name: 'prefers-color-scheme', value: 'dark'}]});
        await replay('traces/sgemm');
        await evaluate(() => document.querySelectorAll('section:not(#stalls)').forEach(card => card.style.display = 'none'));
        const pdf = Buffer.from((await browser.send('Page.printToPDF')).data, 'base64').toString('latin1');
        const streams = [...pdf.matchAll(/FlateDecode[^>]*>> stream\n(.*?)\nendstream/gs)].map(([, bytes]) => inflateSync(Buffer.from(bytes, 'latin1')));
        assert.match(streams.join(), /\.333\d* \.70\d* \.40\d* rg/, 'the green of the issued slots');
        await open();
        await browser.send('Emulation.setEmulatedMedia', {media: 'print', features: [{name: 'prefers-color-scheme', value: 'dark'}]});
        assert.equal(await evaluate(() => getComputedStyle(document.body).color), 'rgb(26, 32, 44)');
        assert.ok(await evaluate(() => {
            document.querySelector('main').style.width = '700px';
            return [...document.querySelectorAll('section > div svg, table')].every(part => part.getBoundingClientRect().right <= 700 + (innerWidth - 700) / 2);
        }));
    },

    async 'a resize keeps the zoom, sort, filter and scroll; a filter looks at what is shown'() {
        await replay('traces/sgemm');
        await zoom(0.6, 0.9);
        const pc = (await column('#instructions', 'PC'))[0];
        await browser.type('#instructions input', pc);
        assert.ok((await column('#instructions', 'PC')).includes(pc));
        await browser.type('#instructions input', '17');
        for (const row of await texts('#instructions tbody tr')) assert.match(row, /17/);
        await browser.type('#instructions input', 'lds');
        await browser.click('#instructions th', 'PC');
        await browser.locate('#latency');
        const look = async () => [await text('#choice'), await text('#instructions'), await evaluate(() => scrollY)], before = await look();
        await browser.resize(1390);
        assert.deepEqual(await look(), before);
    },

    async 'a run without intervals gets no timeline that did not happen'() {
        await replay('traces/reduction', '--kernels-only');
        assert.doesNotMatch(await cardIds(), /sms|instructions/);
        assert.match(await text('#timeline'), /without intervals.*Mean power of each launch/);
        assert.deepEqual([(await texts('#timeline polygon')).length, (await texts('#timeline circle')).length], [0, 2]);
    },

    async 'each machine is spoken of in its own words'() {
        const words = () => evaluate(() => [...document.querySelectorAll('nav, main, [title]')].map(part => part.textContent + part.title).join());
        await replay('traces/vortex-saxpy/run.log');
        assert.doesNotMatch(await words(), /[sS]ector|SM|[sS]hared|TCDM/);
        await replay('traces/pulp-rows/trace.log');
        assert.doesNotMatch(await words(), /[wW]arps?\b|[lL]ane|[kK]ernel|[lL]aunch|SM|DRAM/);
        assert.deepEqual(await column('#functions', 'Function'), ['sum_row', 'main']);
        assert.equal((await column('#collisions', 'Holds the bank'))[0], 'p.lw at 1c008058');
    },

    async "PULP's headline is its measured region, which the timeline marks"() {
        await replay('traces/pulp-rows/trace.log');
        const [{cycles}] = query(`SELECT cycles FROM measured_summary WHERE ${LAST} AND regions`);
        assert.match(await text('#summary'), new RegExp(`the measured region.*Time.*s${cycles} cycles`));
        assert.match(await text('#timeline'), /Measured.*region/);
        await browser.select('#choice select', 'Whole program');
        assert.doesNotMatch(await text('#summary'), /measured region/);
    },

    async 'a share of the bus is the same in every card, and heat maps name their kernels'() {
        await replay('traces/saxpy', '--set', 'l2.warmed_by_copies=false', '--set', 'dram.channels=2');
        const [, said] = (await text('#limits')).match(/(\d+)% of the data bus/);
        assert.ok(Math.abs(await evaluate(() => sum(data.channels, cell => cell.busy_percent) / run.channels) - said) < 1);
        await replay('traces/reduction');
        assert.deepEqual(await texts('#sms .kernel'), ['partial_sums', 'final_sum']);
    },

    async 'a finger scrolls, taps and zooms on a narrow screen'() {
        await browser.resize(390, true);
        await replay('traces/sgemm');
        let at = await browser.locate(POWER);
        await browser.touch(at);
        assert.match(await tooltipText(), /Total.*W/);
        const top = await evaluate(() => scrollY);
        await browser.touch(...[0, 1, 2, 3, 4].map(step => ({x: at.x + 8 * step, y: at.y - 40 * step})));
        assert.ok(await evaluate(() => scrollY) > top && !await text('#choice button'));
        await open();
        at = await browser.locate(POWER);
        await browser.touch(...[0, 1, 2, 3].map(step => ({x: at.x + 30 * step, y: at.y})));
        assert.equal(await text('#choice button'), 'Whole run');
        assert.ok(await evaluate(() => [...document.querySelectorAll('input, select, button')].map(control => control.getBoundingClientRect())
            .every(box => box.left >= 0 && box.right <= 390)));
    },

    async 'a sweep has one scale for its keys, and says which winners tie'() {
        warpwatt('sweep', 'traces/reduction', 'traces/sgemm', '--vary', 'gpu.sms=2,4', '--vary', 'power.steady_w=4,8',
            '--vary', 'clock.core_mhz=1200,800,1600', '--label', '<i>study</i>');
        await open();
        assert.equal(await text('#sweep header p'), '<i>study</i>: 24 of 24 points');
        assert.match(await text('#sweep'), /Fastest: gpu.sms=4 power.steady_w=4 clock.core_mhz=1600, tied with gpu.sms=4 power.steady_w=8/);
        const axes = (await texts('#sweep-keys svg')).map(labels => labels.match(/^([\d.]+\u00d7)+/)[0]);
        assert.deepEqual(axes, [axes[0], axes[0], axes[0]]);
        assert.match(await text('#sweep-clocks'), /Energy: least at \d+ MHz/);
        await browser.select('#sweep select', 'sgemm');
        assert.match(await text('#sweep svg'), /\d \u00b5s/);
    },

    async 'names stay text, among ten thousand launches'() {
        await replay(renamed('</script><img src=x onerror=alert(1)><!--', '=SUM(A1)'), '--label', '<b>bold</b>', '--repeat', '5000');
        assert.equal(await text('h1'), '<b>bold</b>');
        assert.deepEqual(await texts('h1 b, img, main script'), []);
        assert.ok(await evaluate(() => document.querySelector('.tracks polygon').points.length < 4 * innerWidth));
        assert.deepEqual(await column('#kernels', 'Launches'), ['5,000', '5,000']);
        assert.equal(await evaluate(() => typical([9, 4, 5, 4].map(cycles => ({cycles}))).cycles), 5);
        await browser.select('#kernels select', 'Each launch');
        await browser.click('#kernels th', '#');
        await browser.click('#kernels th', '#');
        await browser.type('#kernels input', '<img');
        await browser.click('#kernels button', 'Next');
        assert.equal(await text('#kernels .pager span'), '11 to 20 of 5,000');
        assert.equal((await column('#kernels', '#'))[0], '9979');
    },

    async 'advice has a card, and settles what the limit is'() {
        warpwatt('advise', 'traces/reduction');
        await open();
        assert.equal(await evaluate(() => data.advice.length), query(`SELECT count(*) AS n FROM advice WHERE ${LAST}`)[0].n);
        assert.match((await column('#advice', 'Change'))[0], /--change /);
        assert.match(await text('#limits'), /of its time was saved by/);
    },

    async 'layers have a card, and can be chosen; a diff has a page, with the caveats of both runs'() {
        fs.writeFileSync(`${folder}/layers.csv`, 'name,first,last\nnet,1,2\n<u>head,2,2\n');
        warpwatt('run', 'traces/reduction', '--label', 'slow', '--set', 'l2.latency_cycles=600');
        warpwatt('run', 'traces/reduction', '--label', 'base');
        warpwatt('ranges', `${folder}/layers.csv`, '--run', 'slow', '--run', 'base');
        await open();
        await browser.click('#ranges b', '<u>head');
        assert.match(await text('#limits .findings'), /^final_sum(?!.*partial_sums)/);
        await open('diff', 'base', 'slow');
        assert.equal(await cardIds(), 'summary power ranges kernels components counters settings');
        assert.match(await text('.tiles'), /Time\+\d/);
        assert.deepEqual(await column('#settings', 'Key'), ['l2.latency_cycles']);
        await replay('traces/sgemm', '--max-cycles', '8000', '--label', 'cut');
        assert.match(await text('.warning'), /partial/);
        await open('diff', 'base', 'cut');
        assert.match(await text('.warning'), /partial/);
    },
};

for (const [name, test] of Object.entries(tests).filter(([title]) => title.includes(process.argv[2] ?? ''))) {
    try {
        await browser.resize(1400);
        await browser.send('Emulation.setEmulatedMedia', {media: '', features: []});
        await test();
        await expectSound();
        console.log(`passed: ${name}`);
    } catch (error) {
        console.log(`FAILED: ${name}\n${error.stack.slice(0, 1500)}`);
        process.exitCode = 1;
    }
}
await browser.close();
fs.rmSync(folder, {recursive: true, maxRetries: 9});
