-- The 200 pairs of instructions that collide most in TCDM banks.
SELECT * FROM ({waits}) WHERE kind = 'bank' ORDER BY cycles DESC LIMIT 200;
