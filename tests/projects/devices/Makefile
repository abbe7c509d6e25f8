LDFLAGS = -s

main: main.c
	$(CC) $(LDFLAGS) -o $@ $< -lOpenCL
