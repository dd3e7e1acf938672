//go:build amd64 || arm64

package filetrace

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const selfExecutable = "/proc/self/exe"

// StartCommand starts cmd, and calls handle from another goroutine for each file that cmd or a descendant accesses. If
// the system cannot trace processes, cmd runs all the same, and isTraced is false.
func StartCommand(cmd *exec.Cmd, handle Handler) (isTraced bool, err error) {
	if cmd.Err != nil || !isTracingSupported() {
		return false, cmd.Start()
	}
	return startThroughLauncher(cmd, handle)
}

// isTracingSupported reports whether the kernel can resume a notified call, which Linux 5.5 introduced, and lets this
// process read a child's memory. It traces the launcher's attempt to execute a file that does not exist.
var isTracingSupported = sync.OnceValue(func() bool {
	const probePath = "/dev/null/probe"
	var release unix.Utsname
	var major, minor int
	_ = unix.Uname(&release)
	_, _ = fmt.Sscanf(unix.ByteSliceToString(release.Release[:]), "%d.%d", &major, &minor)
	if major < 5 || major == 5 && minor < 5 {
		return false
	}
	accessedPaths := make(chan string, 1)
	probe := exec.Command(probePath)
	_, err := startThroughLauncher(probe, func(path string, _ Mode) {
		if path == probePath {
			accessedPaths <- path
		}
	})
	return err == nil && probe.Wait() != nil && len(accessedPaths) > 0
})

func startThroughLauncher(cmd *exec.Cmd, handle Handler) (isTraced bool, err error) {
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false, err
	}
	defer func() { _ = unix.Close(sockets[0]) }()
	childSocket := os.NewFile(uintptr(sockets[1]), launcherName)
	cmd.Args = append([]string{launcherName, cmd.Path}, cmd.Args...)
	cmd.Path = selfExecutable
	cmd.ExtraFiles = []*os.File{childSocket}
	err = cmd.Start()
	childSocket.Close()
	if err != nil {
		return false, err
	}
	listener, isTraced := receiveListener(sockets[0])
	if isTraced {
		go serveNotifications(listener, handle)
	}
	return isTraced, nil
}

func receiveListener(socket int) (listener int, isReceived bool) {
	const descriptorBytes = 4
	control := make([]byte, unix.CmsgSpace(descriptorBytes))
	for {
		_, controlLength, _, _, err := unix.Recvmsg(socket, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		messages, _ := unix.ParseSocketControlMessage(control[:controlLength])
		if len(messages) == 0 {
			return 0, false
		}
		descriptors, err := unix.ParseUnixRights(&messages[0])
		if err != nil {
			return 0, false
		}
		return descriptors[0], true
	}
}

// notification is struct seccomp_notif.
type notification struct {
	id           uint64
	processID, _ uint32
	number, _    uint32
	_            uint64
	arguments    [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id, _    uint64
	_, flags uint32
}

// serveNotifications handles the traced calls until every process with the filter has exited.
func serveNotifications(listener int, handle Handler) {
	defer func() { _ = unix.Close(listener) }()
	callIoctl := func(request uintptr, argument unsafe.Pointer) unix.Errno {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), request, uintptr(argument))
		return errno
	}
	// Synchronous wake-ups, of Linux 6.6, halve the latency of a traced call. An older kernel rejects the request.
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	calls := listTracedCalls()
	pathBuffer := make([]byte, unix.PathMax)
	for {
		descriptors := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(descriptors, -1); errors.Is(err, unix.EINTR) {
			continue
		}
		if descriptors[0].Revents&unix.POLLIN == 0 {
			return
		}
		var n notification
		if callIoctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)) != 0 { // the caller was interrupted or killed
			continue
		}
		call := calls[n.number]
		if path := n.readPath(call, pathBuffer); path != "" {
			handle(path, n.decodeMode(call))
		}
		resume := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		for errno := unix.EINTR; errno == unix.EINTR; {
			errno = callIoctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&resume))
		}
	}
}

// readPath returns the absolute path that the call names, or "" if it names none.
func (n *notification) readPath(call signature, buffer []byte) string {
	// The path may end before an unmapped page, and a transfer is truncated only between two ranges.
	address := uintptr(n.arguments[call.path])
	firstLength := min(os.Getpagesize()-int(address%uintptr(os.Getpagesize())), len(buffer))
	remote := []unix.RemoteIovec{{Base: address, Len: firstLength}, {Base: address + uintptr(firstLength), Len: len(buffer) - firstLength}}
	local := []unix.Iovec{{Base: &buffer[0], Len: uint64(len(buffer))}}
	length, err := unix.ProcessVMReadv(int(n.processID), local, remote, 0)
	if err != nil {
		return ""
	}
	path := unix.ByteSliceToString(buffer[:length])
	if path == "" {
		return ""
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	link := fmt.Sprintf("/proc/%d/cwd", n.processID)
	if call.directory != noArgument && int32(n.arguments[call.directory]) != unix.AT_FDCWD {
		link = fmt.Sprintf("/proc/%d/fd/%d", n.processID, int32(n.arguments[call.directory]))
	}
	directory, err := os.Readlink(link)
	if err != nil {
		return ""
	}
	return filepath.Join(directory, path)
}

func (n *notification) decodeMode(call signature) Mode {
	if call.flags == noArgument {
		return call.mode
	}
	switch flags := n.arguments[call.flags]; {
	case flags&unix.O_ACCMODE == unix.O_WRONLY || flags&(unix.O_TRUNC|unix.O_EXCL|unix.O_APPEND) != 0:
		return Write
	case flags&unix.O_ACCMODE == unix.O_RDWR:
		return ReadWrite
	case flags&unix.O_DIRECTORY != 0:
		return List
	}
	return Read
}
