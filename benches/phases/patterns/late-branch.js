// A branch is first taken long after its function was compiled. The clean twin takes it from the start.
const penalty = (loan) => loan.terms.fee + loan.daysLate * 2;
function owed(loans) {
  let sum = 0;
  for (let i = 0; i < loans.length; i++) {
    const loan = loans[i];
    if (loan.daysLate > 0) sum += penalty(loan);
    sum = (sum + loan.amount) | 0;
  }
  return sum;
}
function book(daysLate) {
  const loans = Array.from({ length: 2000 }, (_, i) => ({ amount: i, daysLate: daysLate(i), terms: { fee: i % 9 } }));
  return () => owed(loans);
}
var scenario = { history: [book(() => 0)], steady: book((i) => i % 4) };
