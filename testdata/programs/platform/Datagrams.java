// UDP, multicast membership, the loopback interface and its names, with the selector that uses poll.
// not emulated: qemu lacks IP_MULTICAST_IF
// flags: -Djava.nio.channels.spi.SelectorProvider=sun.nio.ch.PollSelectorProvider
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;

public class Datagrams {
    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        try (var a = new DatagramSocket(0, loopback); var b = new DatagramSocket(0, loopback); var c = new DatagramSocket(0, loopback)) {
            var packet = new DatagramPacket(new byte[4], 4);
            a.send(new DatagramPacket("too long".getBytes(), 8, b.getLocalSocketAddress()));
            b.receive(packet);
            show("received", () -> new String(packet.getData()) + " " + packet.getSocketAddress().equals(a.getLocalSocketAddress()));
            show("too big", () -> { a.send(new DatagramPacket(new byte[65535], 65535, b.getLocalSocketAddress())); return null; });
            b.connect(c.getLocalSocketAddress());
            a.connect(b.getLocalSocketAddress());
            a.setSoTimeout(2000);
            show("unreachable", () -> { a.send(new DatagramPacket(new byte[1], 1)); a.receive(packet); return null; });
            a.disconnect();
            a.setSoTimeout(20);
            show("timeout", () -> { a.receive(packet); return null; });
        }

        NetworkInterface lo = NetworkInterface.getByInetAddress(loopback);
        var anyPort = new InetSocketAddress(loopback, 0);
        try (var a = DatagramChannel.open(StandardProtocolFamily.INET).bind(anyPort); var b = DatagramChannel.open().bind(anyPort); var selector = Selector.open()) {
            a.connect(b.getLocalAddress()).write(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocate(3)});
            b.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            ByteBuffer buffer = ByteBuffer.allocate(10);
            show("selected", () -> selector.select() + " " + b.receive(buffer).equals(a.getLocalAddress()) + " " + buffer.position() + " " + b.receive(buffer));
            show("wakeup", () -> selector.wakeup().select() + " " + selector.select(10));
            a.setOption(StandardSocketOptions.IP_MULTICAST_IF, lo).setOption(StandardSocketOptions.IP_MULTICAST_TTL, 0);
            show("multicast", () -> a.getOption(StandardSocketOptions.IP_MULTICAST_IF) + " " + a.getOption(StandardSocketOptions.IP_MULTICAST_TTL)
                    + " " + b.getOption(StandardSocketOptions.IP_MULTICAST_TTL) + " " + b.getOption(StandardSocketOptions.IP_MULTICAST_LOOP));
            show("membership", () -> {
                MembershipKey key = a.join(InetAddress.getByName("239.255.0.1"), lo).block(loopback).unblock(loopback);
                key.drop();
                return key.isValid() + " " + a.join(InetAddress.getByName("239.255.0.2"), lo, loopback);
            });
            show("membership in IPv6", () -> b.join(InetAddress.getByName("ff11::42"), lo).block(InetAddress.getByName("::1")).isValid());
        }

        show("interface", () -> lo + " " + lo.getIndex() + " " + lo.isUp() + " " + lo.isLoopback() + " " + lo.isPointToPoint() + " " + lo.isVirtual()
                + " " + lo.supportsMulticast() + " " + lo.getMTU() + " " + Arrays.toString(lo.getHardwareAddress()));
        show("addresses", () -> lo.getInterfaceAddresses() + " " + Collections.list(lo.getInetAddresses()));
        show("found", () -> lo.equals(NetworkInterface.getByName(lo.getName())) + " " + lo.equals(NetworkInterface.getByIndex(lo.getIndex()))
                + " " + NetworkInterface.getByName("no such") + " " + NetworkInterface.networkInterfaces().anyMatch(lo::equals));
        show("lookup", () -> InetAddress.getByName("localhost") + " " + loopback.getHostName());
    }

    interface Action {
        Object run() throws Exception;
    }

    static void show(String what, Action action) {
        try {
            System.out.println(what + ": " + action.run());
        } catch (Exception e) {
            System.out.println(what + " throws " + e);
        }
    }
}
