int main(void) {
  volatile int cells[4];
  cells[0] = 0;
  return cells[1];
}
