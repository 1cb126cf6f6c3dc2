// Nothing ever changes, so any loss after the history is the cost of watching.
class Account {
  constructor(i) { this.balance = i * 7; this.rate = i % 5; }
  interest(days) { return (this.balance * this.rate * days) >> 8; }
}
function accrue(accounts, days) {
  let sum = 0;
  for (let i = 0; i < accounts.length; i++) sum = (sum + accounts[i].interest(days)) | 0;
  return sum;
}
const accounts = Array.from({ length: 2000 }, (_, i) => new Account(i));
const month = () => accrue(accounts, 30);
var scenario = { history: [month], steady: month };
